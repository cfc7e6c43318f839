package dev.duroc.translate.sql.query;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;

/**
 * The ways in which a translation may not give Pig's rows. Each is reported to whoever asked for
 * the translation, with comments or without, and is also a comment for whoever reads it later.
 */
public final class TranslationWarnings {
  private TranslationWarnings() {}

  public static Diagnostic of(String difference, Span where) {
    return Diagnostic.warning("the SQL may not give Pig's rows").at(where).because(difference);
  }

  public static String comment(Diagnostic warning) {
    return "Warning: " + warning.cause();
  }
}
