package dev.duroc.cli;

import static java.util.Objects.requireNonNull;

import dev.duroc.compare.Finding;
import dev.duroc.print.Format;
import dev.duroc.print.Printer;
import dev.duroc.session.study.Marker;
import dev.duroc.session.study.Verdict;
import dev.duroc.session.workspace.SessionOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code duroc compare}. */
@Command(
    name = "duroc compare",
    description =
        "Checks answers against an expected query or script, and shows the fewest rows on which they differ.",
    footer = {
      "  duroc compare --data farm solution.sql answer.pig",
      "  duroc compare --data farm --format csv solution.sql handed-in/*.pig > marks.csv"
    })
final class CompareCommand extends Action {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Choices.Formats.class,
      description = "table, csv or json: a row for each answer.")
  private @Nullable Format format;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Makes up other tables than the usual ones.")
  private long seed = 1;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "How long each answer may take; 60 by default.")
  private int seconds = 60;

  @Parameters(
      index = "0",
      paramLabel = "EXPECTED",
      description = "A file of SQL or Pig Latin that is right.")
  private String expected = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "ANSWER",
      description = "The files to check, which are not trusted.")
  private List<String> answers = new ArrayList<>();

  @Override
  int perform(Console console, Printer printer) throws IOException {
    SessionOptions options = options(console, Map.of());
    return inSession(
        options,
        session -> {
          Marker marker = session.markerFor(session.readSource(expected));
          List<Verdict> verdicts = new ArrayList<>();
          for (String answer : answers) {
            verdicts.add(
                marker.mark(
                    answer, () -> session.readSource(answer), Duration.ofSeconds(seconds), seed));
          }
          if (format == null && verdicts.size() == 1) {
            show(verdicts.get(0), printer);
          } else {
            printer.print(
                Verdict.report(verdicts, format != null && format != Format.TABLE), format, true);
          }
          return verdicts.stream().mapToInt(verdict -> status(verdict.kind())).max().orElseThrow();
        });
  }

  private static void show(Verdict verdict, Printer printer) throws IOException {
    Finding finding = verdict.finding();
    if (finding == null) {
      printer.report(requireNonNull(verdict.error()).toException());
      return;
    }
    printer.print(verdict.headline() + "\n");
    if (finding.differs()) {
      printer.print(verdict.evidence(), Format.TABLE, true);
    }
    if (finding.failure() != null) {
      printer.report(finding.failure().toException());
    } else if (!finding.remark().isEmpty()) {
      printer.print((finding.differs() ? "Likely cause: " : "Note: ") + finding.remark() + ".\n");
    }
  }

  private static int status(Verdict.Kind kind) {
    return switch (kind) {
      case SAME -> 0;
      case DIFFERENT -> 1;
      case ERROR -> FAILED;
    };
  }
}
