package dev.duroc.cli;

import dev.duroc.print.OutputFormat;
import dev.duroc.print.ResultPrinter;
import dev.duroc.session.ScriptExecution;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code duroc run}. */
@Command(
    name = "duroc run",
    description = "Runs Pig Latin, SQL or both, and prints the results.",
    footer = {
      "  duroc run -e \"SELECT * FROM 'sales.csv' LIMIT 5\"",
      "  duroc run --data farm --format csv report.sql > report.csv"
    })
final class RunCommand extends BaseCommand {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = CompletionCandidates.Formats.class,
      description = "table, csv, tsv, json or pig. By default table for SQL and pig for DUMP.")
  private @Nullable OutputFormat format;

  @Option(names = "--no-header", description = "Leaves out the names of the columns.")
  private boolean noHeader;

  @Option(
      names = "--verbatim",
      description = "In CSV, puts no ' before text that a spreadsheet would run as a formula.")
  private boolean verbatim;

  @Mixin private SourceArgument source = new SourceArgument();

  @Override
  int perform(Console console, ResultPrinter printer) throws IOException {
    return inSession(
        options(console, Map.of()),
        printer,
        session -> {
          ScriptExecution script = session.start(source.read(console, session), printer::report);
          (verbatim ? printer.verbatim() : printer).printAll(script, format, !noHeader);
          return script.failedStores() == 0 ? 0 : FAILED;
        });
  }
}
