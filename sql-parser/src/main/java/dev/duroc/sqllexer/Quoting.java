package dev.duroc.sqllexer;

/** Quotes text as SQL and CSV do, by doubling any quote character inside it. */
public final class Quoting {
  private Quoting() {}

  /** Returns a SQL identifier in double quotes. */
  public static String identifier(String name) {
    return enclose(name, "\"");
  }

  /** Returns a SQL string literal. */
  public static String literal(String text) {
    return enclose(text, "'");
  }

  /** Returns a quoted CSV field. */
  public static String csvField(String text) {
    return enclose(text, "\"");
  }

  private static String enclose(String text, String quote) {
    return quote + text.replace(quote, quote + quote) + quote;
  }
}
