package dev.duroc.translate.sql.query;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;

/**
 * Warnings that a translation may return different rows from Pig. Each is reported to the caller,
 * whether or not comments are enabled, and is also written as a comment for later readers.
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
