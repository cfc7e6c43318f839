package dev.duroc.session.translate;

import dev.duroc.builtin.template.TargetDialect;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a translation.
 *
 * @param to the language to give, or null for the one that the text is not in
 * @param dialect the kind of SQL to give
 * @param store where the translation stores the rows that the text shows, or null to show them
 */
public record TranslationOptions(
    @Nullable Language to, TargetDialect dialect, @Nullable String store, boolean comments) {
  public static final TranslationOptions USUAL =
      new TranslationOptions(null, TargetDialect.DUROC, null, true);

  /** A language to translate into. */
  public enum Language {
    PIG,
    SQL
  }
}
