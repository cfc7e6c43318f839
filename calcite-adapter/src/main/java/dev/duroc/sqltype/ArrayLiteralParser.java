package dev.duroc.sqltype;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses PostgreSQL's text form of an array, such as <code>{1,"a b",NULL}</code>. */
public final class ArrayLiteralParser {
  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\r\f\u000b");

  private final String text;
  private int position;

  private ArrayLiteralParser(String text) {
    this.text = SPACE.trimFrom(text);
  }

  public static List<@Nullable String> parse(String text) {
    return new ArrayLiteralParser(text).elements();
  }

  private List<@Nullable String> elements() {
    if (text.startsWith("[") && text.matches("(?s)\\[[-+\\d:\\[\\] ]+=.*")) {
      throw Diagnostic.unsupported("an array with explicit bounds")
          .fix("leave out the bounds: subscripts start at 1")
          .toException();
    }
    List<@Nullable String> elements = new ArrayList<>();
    require(accept('{'));
    if (!accept('}')) {
      do {
        if (accept('{')) {
          throw SqlArrays.multidimensional();
        }
        elements.add(accept('"') ? quoted() : bare());
      } while (accept(','));
      require(accept('}'));
    }
    require(position == text.length());
    return elements;
  }

  private String quoted() {
    StringBuilder element = new StringBuilder();
    for (char next = next(); next != '"'; next = next()) {
      element.append(next == '\\' ? next() : next);
    }
    return element.toString();
  }

  private @Nullable String bare() {
    StringBuilder element = new StringBuilder();
    boolean escaped = false;
    int length = 0;
    for (char next = next(); "\",{}".indexOf(next) < 0; next = next()) {
      escaped |= next == '\\';
      element.append(next == '\\' ? next() : next);
      length = SPACE.matches(next) ? length : element.length();
    }
    position--;
    require(length > 0);
    String trimmed = element.substring(0, length);
    return !escaped && trimmed.equalsIgnoreCase("NULL") ? null : trimmed;
  }

  /** Skips white space, and consumes the next character if it is this one. */
  private boolean accept(char wanted) {
    while (position < text.length() && SPACE.matches(text.charAt(position))) {
      position++;
    }
    boolean found = position < text.length() && text.charAt(position) == wanted;
    position += found ? 1 : 0;
    return found;
  }

  private char next() {
    require(position < text.length());
    return text.charAt(position++);
  }

  private void require(boolean valid) {
    if (!valid) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "cannot read `" + text + "` as an array")
          .fix("write one as `'{1,2}'` or `ARRAY[1, 2]`")
          .toException();
    }
  }
}
