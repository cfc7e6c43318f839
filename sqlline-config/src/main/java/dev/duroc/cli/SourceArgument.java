package dev.duroc.cli;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.Session;
import dev.duroc.session.workspace.SourceReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The source that a subcommand works on: a file, standard input or the command line itself. */
final class SourceArgument {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "Pig Latin, SQL or both; - for standard input.")
  private @Nullable String file;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "TEXT",
      description = "The statements themselves, in place of a file.")
  private @Nullable String text;

  Source read(Console console, Session session) {
    if (text != null && file == null) {
      return new Source("-e", text);
    }
    if (text != null || file == null) {
      throw Diagnostic.error(ErrorCode.SYNTAX, "this command takes one source of statements")
          .fix("give a file, `-` for standard input, or `-e TEXT`")
          .toException();
    }
    return read(file, console, session);
  }

  static Source read(String file, Console console, Session session) {
    return file.equals("-") ? SourceReader.read("stdin", console.in()) : session.readSource(file);
  }
}
