package dev.duroc.cli;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.print.Printer;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code duroc translate}. */
@Command(
    name = "duroc translate",
    separator = " ",
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    description = "Turns SQL into Pig Latin that runs on Apache Pig.")
final class TranslateCommand extends Action {
  enum Language {
    PIG,
    SQL
  }

  @Option(names = "--to", paramLabel = "LANGUAGE", description = "pig; sql is not yet supported.")
  private Language language = Language.PIG;

  @Option(names = "--dialect", hidden = true)
  private @Nullable String dialect;

  @Option(
      names = "--store",
      paramLabel = "OUT",
      description = "Ends the script by storing tab-separated rows in OUT, not with DUMP.")
  private @Nullable String store;

  @Mixin private SourceArgument source = new SourceArgument();

  @Override
  int perform(Console console, Printer printer) throws IOException {
    if (language == Language.SQL || dialect != null) {
      throw Diagnostic.unsupported("translating into SQL").toException();
    }
    return inSession(
        options(console, Map.of()),
        session -> {
          printer.print(session.translate(source.read(console, session), store));
          return 0;
        });
  }
}
