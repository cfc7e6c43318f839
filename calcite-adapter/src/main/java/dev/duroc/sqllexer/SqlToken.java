package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** A word, a literal, a symbol or a comment in SQL text. */
public record SqlToken(Type type, Span span) {
  /** The kind of a token. */
  public enum Type {
    COMMENT,
    STRING,
    QUOTED_NAME,
    NUMBER,
    WORD,
    SYMBOL,
    /** The empty token that follows all others. */
    END
  }

  /**
   * Matches the next token, with one group for each {@link Type}, in order, and a last group for an
   * unclosed quote. It matches only the start of a block comment. MySQL's {@code #} starts a
   * comment only where PostgreSQL's operator cannot occur.
   */
  private static final Pattern NEXT =
      Pattern.compile(
          """
          (--[^\\r\\n]*+ | /\\* | \\#(?<=(?:^|[\\n,(;])[\\x20\\t]{0,80}\\#)[^\\r\\n]*+)
          | ([eE]'(?:[^'\\\\]++|''|\\\\.)*+' | '(?:[^']++|'')*+')
          | ("(?:[^"]++|"")*+" | `(?:[^`]++|``)*+`)
          | ((?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)
          | ([\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+)
          | (:: | \\|\\| | [^\\s\\p{Z}\\x{FEFF}'"`])
          | (['"`])
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  /** Like {@link #NEXT}, but reads every string as if it had an {@code E} prefix. */
  private static final Pattern NEXT_IN_DUMP =
      Pattern.compile(NEXT.pattern().replace("[eE]'", "[eE]?'"), NEXT.flags());

  /** Returns the tokens of {@code sql}, including comments. */
  public static List<SqlToken> scan(Span sql) {
    List<SqlToken> tokens = new ArrayList<>();
    String text = sql.source().text();
    boolean nests = !MySqlDumps.isDump(text);
    Matcher matcher = (nests ? NEXT : NEXT_IN_DUMP).matcher(text).region(sql.start(), sql.end());
    while (matcher.find()) {
      Span span = sql.source().span(matcher.start(), matcher.end());
      int group = 1;
      while (matcher.start(group) < 0) {
        group++;
      }
      Type type = Type.values()[group - 1];
      if (type == Type.END) {
        throw unclosed(span);
      } else if (type == Type.COMMENT && text.startsWith("/*", span.start())) {
        int end = nests ? BlockComments.nestedEnd(text, span.start()) : -1;
        if (end < 0 || end > sql.end()) {
          // schema.sql must open even if it contains MySQL's non-nesting comments. A script's
          // statements have been checked for such comments before they reach here.
          nests = false;
          end = BlockComments.flatEnd(text, span.start());
        }
        if (end < 0 || end > sql.end()) {
          throw unclosed(span);
        }
        span = sql.source().span(span.start(), end);
        matcher.region(end, sql.end()).useTransparentBounds(true).useAnchoringBounds(false);
      }
      tokens.add(new SqlToken(type, span));
    }
    return tokens;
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
    String text = text();
    if (type != Type.STRING && type != Type.QUOTED_NAME) {
      return text;
    }
    String quote = text.substring(text.length() - 1);
    String inside = text.substring(text.indexOf(quote) + 1, text.length() - 1);
    if (type == Type.STRING && MySqlDumps.isDump(span.source().text())) {
      return MySqlDumps.unescape(inside);
    }
    return text.startsWith(quote) ? inside.replace(quote + quote, quote) : unescaped(inside);
  }

  /** Returns the value of an {@code E'...'} string. */
  private String unescaped(String inside) {
    try {
      return StringEscapeUtils.unescapeJava(
          inside
              .replace("''", "\\'")
              .replaceAll("(?<!\\\\)((?:\\\\\\\\)*+)\\\\x(?=\\p{XDigit}{2})", "$1\\\\u00"));
    } catch (IllegalArgumentException e) {
      throw Diagnostic.error(ErrorCode.SYNTAX, "`\\u` takes four hexadecimal digits")
          .at(span)
          .toException();
    }
  }

  private static DurocException unclosed(Span opening) {
    String mark = opening.text();
    boolean comment = mark.equals("/*");
    return Diagnostic.error(
            ErrorCode.SYNTAX, "this " + (comment ? "comment" : "quote") + " is never closed")
        .at(opening)
        .fix(
            comment
                ? "end it with `*/`"
                : "end it with " + mark + ", and write " + mark + mark + " for one inside it")
        .toException();
  }
}
