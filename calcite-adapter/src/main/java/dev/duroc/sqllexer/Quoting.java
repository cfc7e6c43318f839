package dev.duroc.sqllexer;

import java.io.StringReader;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;

/** Quotes text as SQL and CSV do, by doubling any quote character inside it. */
public final class Quoting {
  private static final Pattern BARE_IDENTIFIER = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

  private Quoting() {}

  /** Returns a SQL identifier in double quotes. */
  public static String identifier(String name) {
    return enclose(name, "\"");
  }

  /** Returns a SQL identifier, in double quotes only if it would not parse without them. */
  public static String identifierIfNeeded(String name) {
    return BARE_IDENTIFIER.matcher(name).matches() && !isReserved(name) ? name : identifier(name);
  }

  /** Returns a SQL string literal. */
  public static String literal(String text) {
    return enclose(text, "'");
  }

  /** Returns a quoted CSV field. */
  public static String csvField(String text) {
    return enclose(text, "\"");
  }

  /** Whether SQL reserves a word, so that it must be quoted to serve as a name. */
  public static boolean isReserved(String word) {
    return new SqlBabelParserImpl(new StringReader(""))
        .getMetadata()
        .isReservedWord(word.toUpperCase(Locale.ROOT));
  }

  private static String enclose(String text, String quote) {
    return quote + text.replace(quote, quote + quote) + quote;
  }
}
