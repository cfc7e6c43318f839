package dev.duroc.session.translate;

import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.translate.pig.Style;
import org.jspecify.annotations.Nullable;

/**
 * The options of a translation.
 *
 * @param to the target language, or null for whichever language the source is not in
 * @param dialect the SQL dialect to generate
 * @param style how Pig Latin is written
 * @param store where the translation stores the rows that the source displays, or null to display
 *     them
 */
public record TranslationOptions(
    @Nullable Language to,
    TargetDialect dialect,
    Style style,
    @Nullable String store,
    boolean comments) {
  public static final TranslationOptions DEFAULT =
      new TranslationOptions(null, TargetDialect.DUROC, Style.EXACT, null, true);

  /** A language to translate into. */
  public enum Language {
    PIG,
    SQL
  }
}
