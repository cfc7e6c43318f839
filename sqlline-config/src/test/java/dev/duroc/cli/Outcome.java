package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How a run of the command ended. The command runs in this JVM, through its real entry point. */
public record Outcome(int status, String out, String errors) {
  public static Outcome of(Path directory, String... arguments) {
    return withInput("", directory, arguments);
  }

  public static Outcome withInput(String input, Path directory, String... arguments) {
    return run(input, Map.of("PATH", System.getenv("PATH")), directory, arguments);
  }

  public static Outcome withEnvironment(
      Map<String, String> environment, Path directory, String... arguments) {
    return run("", environment, directory, arguments);
  }

  private static Outcome run(
      String input, Map<String, String> environment, Path directory, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    Console console =
        new Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintStream(errors, true, UTF_8),
            directory.toAbsolutePath(),
            environment,
            /* terminal= */ false);
    int status = Main.run(List.of(arguments), console);
    return new Outcome(status, out.toString(UTF_8), errors.toString(UTF_8));
  }

  /** The lines of a text. An empty line counts. */
  public static List<String> lines(String text) {
    return text.isEmpty()
        ? List.of()
        : Splitter.on('\n').splitToList(text.replaceFirst("\n\\z", ""));
  }
}
