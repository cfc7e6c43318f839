package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pastes each entry of the manual's {@code duroc} blocks into a terminal, and reads the answer. */
class ShellPagesTest {
  private static final Pattern FILE = Pattern.compile("(?s)`([\\w.]+)`:\n\n```csv\n(.*?)```");
  private static final Pattern ENTRY =
      Pattern.compile("(?m)^(duroc> .*(?:\n  \\.\\.\\.> .*)*)\n((?:(?!duroc> |```).*\n)*)");

  @TempDir Path directory;

  @Test
  void theTutorialGoesAsItSays() throws IOException {
    String page = Files.readString(Path.of("../docs/tutorial.md"));
    for (MatchResult file : FILE.matcher(page).results().toList()) {
      Files.writeString(directory.resolve(file.group(1)), file.group(2));
    }
    follow(page);
  }

  @Test
  void theShellsPageGoesAsItSays() throws IOException {
    PathUtils.copyDirectory(Path.of("../examples/farm"), directory);
    follow(Files.readString(Path.of("../docs/shell.md")));
  }

  private void follow(String page) throws IOException {
    List<MatchResult> entries = ENTRY.matcher(page).results().toList();
    assertThat(entries).isNotEmpty();
    try (PseudoTerminal shell = new PseudoTerminal(directory, Map.of())) {
      shell.awaitPrompt();
      for (MatchResult entry : entries) {
        assertThat(shell.answerTo(entry.group(1))).as(entry.group(1)).isEqualTo(entry.group(2));
      }
    }
  }
}
