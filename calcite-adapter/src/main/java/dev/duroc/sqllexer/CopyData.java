package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows that follow {@code COPY ... FROM stdin;} in a PostgreSQL dump, which are not SQL. */
public final class CopyData {
  private static final Pattern HEADING =
      Pattern.compile("(?i)(COPY\\s[^;]*\\sFROM\\s+stdin)\\s*+;[ \\t]*+\\r?\\n");
  private static final Pattern END = Pattern.compile("(?md)^\\\\\\.(?=\\r?$)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{1,3}|x\\p{XDigit}{1,2}|.)");

  private CopyData() {}

  /**
   * Where the parts of such a statement end.
   *
   * @param heading the offset after {@code stdin}
   * @param rows where the first row starts
   * @param end the offset after the closing {@code \\.}, or -1 if there is none
   */
  public record Extent(int heading, int rows, int end) {}

  /** The extent of the statement that starts at an offset, if it is one of these. */
  public static Optional<Extent> at(String text, int start) {
    Matcher heading = HEADING.matcher(text).region(start, text.length());
    if (!heading.lookingAt()) {
      return Optional.empty();
    }
    Matcher end = END.matcher(text);
    return Optional.of(
        new Extent(heading.end(1), heading.end(), end.find(heading.end()) ? end.end() : -1));
  }

  /** What a field says. */
  public static @Nullable String value(Span field) {
    String text = field.text();
    return text.equals("\\N")
        ? null
        : ESCAPE
            .matcher(text)
            .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1), field)));
  }

  private static String unescape(String escape, Span field) {
    if (escape.matches("[0-7]+|x.+")) {
      throw Diagnostic.unsupported("a byte given by its number in COPY").at(field).toException();
    }
    int special = "bfnrtv".indexOf(escape);
    return special < 0 ? escape : String.valueOf("\b\f\n\r\t\013".charAt(special));
  }
}
