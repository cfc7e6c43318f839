package dev.duroc.cli;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.dialect.Dialect;
import dev.duroc.print.ResultPrinter;
import dev.duroc.session.translate.Translation;
import dev.duroc.session.translate.TranslationOptions;
import dev.duroc.translate.pig.Style;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code duroc translate}. */
@Command(
    name = "duroc translate",
    description = "Turns SQL into Pig Latin that runs on Apache Pig, and Pig Latin into SQL.",
    footer = {
      "  duroc translate --data farm -e \"SELECT breed, COUNT(*) FROM pigs GROUP BY breed\"",
      "  duroc translate --dialect mysql homework.sql",
      "  duroc translate --dialect duckdb nightly.pig",
      "",
      "For Pig Latin, --dialect names the SQL to write: duroc (the default), postgresql, duckdb,",
      "spark, hive, bigquery, snowflake, trino or mysql."
    })
final class TranslateCommand extends BaseCommand {
  @Option(
      names = "--to",
      paramLabel = "LANGUAGE",
      completionCandidates = CompletionCandidates.Languages.class,
      description = "pig or sql; by default, the one that the source is not in.")
  private TranslationOptions.@Nullable Language language;

  @Option(
      names = "--style",
      paramLabel = "STYLE",
      completionCandidates = CompletionCandidates.Styles.class,
      description =
          "exact, the default, is right for any rows; textbook is as a course teaches it.")
  private @Nullable Style style;

  @Option(
      names = "--store",
      paramLabel = "OUT",
      description = "Stores the rows in OUT, and does not show them.")
  private @Nullable String store;

  @Option(names = "--no-comments", description = "Omits the comments.")
  private boolean bare;

  @Mixin private SourceArgument source = new SourceArgument();

  @Override
  int perform(Console console, ResultPrinter printer) throws IOException {
    TranslationOptions wanted =
        new TranslationOptions(
            language, target(), requireNonNullElse(style, Style.EXACT), store, !bare);
    return inSession(
        options(console, Map.of()),
        session -> {
          Translation translation =
              session.translate(
                  source.read(console, session),
                  wanted,
                  warning -> printer.report(warning.toException()));
          printer.print(translation.text());
          if (console.terminal() && style == null && translation.guarded()) {
            console
                .errors()
                .println(
                    "For a shorter script, with only the guards that this data needs, add `--style textbook`.");
          }
          return 0;
        });
  }

  /**
   * The same flag names the SQL that is read and the SQL that is written, and some can be only one.
   */
  @Override
  boolean readsDialect(String name) {
    return Dialect.named(name).isPresent();
  }

  private TargetDialect target() {
    return dialect()
        .filter(name -> !readsDialect(name) || TargetDialect.find(name).isPresent())
        .map(TargetDialect::named)
        .orElse(TargetDialect.DUROC);
  }
}
