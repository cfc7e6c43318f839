package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Span;
import java.util.stream.Stream;

/** A word, a literal, a symbol or a comment in SQL text. */
public record SqlToken(Type type, Span span) {
  /** The kind of a token. */
  public enum Type {
    COMMENT,
    STRING,
    QUOTED_NAME,
    NUMBER,
    /** A numbered parameter, such as {@code $1}. */
    PARAMETER,
    WORD,
    SYMBOL,
    /** The empty token that follows all others. */
    END
  }

  public String text() {
    return span.text();
  }

  /** Whether this is one of the given keywords or symbols, ignoring case. */
  public boolean is(String... spellings) {
    if (type != Type.WORD && type != Type.SYMBOL) {
      return false;
    }
    int length = span.end() - span.start();
    for (String spelling : spellings) {
      if (spelling.length() == length
          && span.source().text().regionMatches(true, span.start(), spelling, 0, length)) {
        return true;
      }
    }
    return false;
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }

  /** Returns the lines of a comment, without its delimiters and without leading asterisks. */
  public Stream<String> commentLines() {
    if (!text().startsWith("/*")) {
      return Stream.of(text().replaceFirst("^(--|#)", "").strip());
    }
    return text()
        .replaceAll("^/\\*|\\*/$", "")
        .strip()
        .lines()
        .map(line -> line.replaceFirst("^\\s*(\\* ?)?", ""));
  }

  /** The value of a name or a string, without its quotes. */
  public String unquoted() {
    return type == Type.STRING || type == Type.QUOTED_NAME ? StringLiterals.decode(span) : text();
  }
}
