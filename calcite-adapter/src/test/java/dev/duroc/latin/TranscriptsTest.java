package dev.duroc.latin;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Golden files of scripts and all that the front end says to them. Blank lines part the cases, and
 * a script's lines start with {@code >}. Run with {@code -Drewrite} to write the answers anew.
 */
class TranscriptsTest {
  private static final Path FOLDER = Path.of("src/test/transcripts/latin");
  private static final Pattern OFFERED_STATEMENTS = Pattern.compile("first: `(\\w+ = .*;)`");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "syntax-errors",
        "name-errors",
        "type-errors",
        "warnings",
        "unsupported",
        "statements",
        "plans"
      })
  void saysWhatTheFileRecords(String name) throws IOException {
    Path file = FOLDER.resolve(name + ".txt");
    List<String> recorded =
        Splitter.on("\n\n").splitToList(Files.readString(file).replace("\r", "").strip());
    List<String> actual = new ArrayList<>();
    for (String text : recorded) {
      String input =
          text.lines().filter(line -> line.startsWith("> ")).collect(joining("\n", "", "\n"));
      String script = input.replaceAll("(?m)^> ", "");
      Transcript transcript = new Transcript(script);
      actual.add((input + transcript).strip());
      transcript.diagnostics.forEach(TranscriptsTest::checkThatTheFixBinds);
    }
    if (Boolean.getBoolean("rewrite")) {
      Files.writeString(file, String.join("\n\n", actual) + "\n");
      return;
    }
    for (int i = 0; i < recorded.size(); i++) {
      assertEquals(recorded.get(i), actual.get(i));
    }
  }

  private static void checkThatTheFixBinds(Diagnostic diagnostic) {
    Matcher offered = OFFERED_STATEMENTS.matcher(String.valueOf(diagnostic.fix()));
    if (offered.find()) {
      assertEquals("", new Transcript(offered.group(1)).toString());
    }
  }
}
