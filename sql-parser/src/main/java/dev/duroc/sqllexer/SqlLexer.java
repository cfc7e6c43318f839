package dev.duroc.sqllexer;

import com.google.common.base.CharMatcher;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL's one lexer, for the parser, the statement splitter and the shell. It never fails: a quote or
 * a comment that is not closed runs to the end of the text.
 *
 * <p>It is not generated, because the splitter must find where a statement ends without loading the
 * grammar, and because nested comments and dollar quotes are not regular.
 */
public final class SqlLexer {
  /**
   * The symbols of several characters. PostgreSQL would read any run of operator characters as one
   * operator, and so refuse {@code a!=-1}.
   */
  private static final Set<String> SYMBOLS =
      Set.of(
          ("<> != <= >= <=> => := :: || << >> && @> <@ -> ->> #> #>> #- ?| ?& ?? ~* !~ !~* ~~ ~~* !~~ !~~* ^@ |/ ||/"
                  + " @@ @? <-> <<= >>= -|- ~<~ ~>~ ~<=~ ~>=~")
              .split(" ", -1));

  /** The symbols that only some dialects have. */
  private static final Pattern DIALECT_SYMBOL = Pattern.compile("\\(\\s*\\+\\s*\\)|==|\\^=|![<>]");

  private static final int MAX_SYMBOL_LENGTH = 4;

  private final String text;
  private final int limit;
  private final Dialect dialect;
  private int start;
  private int end;
  private boolean closed = true;

  /** Whether no operand precedes, so that {@code #} cannot be PostgreSQL's operator. */
  private boolean atItemStart = true;

  public SqlLexer(String text, int from, int to, Dialect dialect) {
    this.text = text;
    this.limit = to;
    this.dialect = dialect;
    this.end = from;
  }

  /**
   * Returns the tokens of some SQL, comments included.
   *
   * @throws DurocException if a quote or a comment is never closed
   */
  public static List<SqlToken> tokenize(Span sql) {
    SqlLexer lexer = new SqlLexer(sql.source().text(), sql.start(), sql.end(), sql.dialect());
    List<SqlToken> tokens = new ArrayList<>();
    for (SqlToken.Type type; (type = lexer.next()) != SqlToken.Type.END; ) {
      if (!lexer.closed && type == SqlToken.Type.COMMENT) {
        // schema.sql must open even if MySQL's kind of comment was stored in it. A script's
        // statements have been checked for such comments before they come here.
        lexer.closeAt(BlockComments.flatEnd(lexer.text, lexer.start));
      }
      SqlToken token = new SqlToken(type, sql.source().span(lexer.start, lexer.end));
      if (!lexer.closed) {
        throw neverClosed(token);
      }
      tokens.add(token);
    }
    return tokens;
  }

  /** Advances to the next token, and returns its type. */
  public SqlToken.Type next() {
    start = end;
    while (start < limit && isSpace(text.charAt(start))) {
      start++;
    }
    end = start;
    closed = true;
    SqlToken.Type type = start == limit ? SqlToken.Type.END : scan();
    if (type != SqlToken.Type.COMMENT) {
      atItemStart =
          type == SqlToken.Type.SYMBOL
              && end == start + 1
              && ",(;".indexOf(text.charAt(start)) >= 0;
    }
    return type;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Whether the current token has its closing quote or mark, if it needs one. */
  public boolean isClosed() {
    return closed;
  }

  private SqlToken.Type scan() {
    char first = text.charAt(start);
    if (startsLineComment(first)) {
      end = lineEnd(start);
      return SqlToken.Type.COMMENT;
    } else if (startsWith("/*", start)) {
      closeAt(
          dialect.has(Feature.FLAT_COMMENTS)
              ? BlockComments.flatEnd(text, start)
              : BlockComments.nestedEnd(text, start));
      return SqlToken.Type.COMMENT;
    } else if (isDigit(start) || (first == '.' && isDigit(start + 1))) {
      return number();
    } else if (first == '$') {
      return dollar();
    }
    if (dialect.has(Feature.CHOSEN_QUOTES)
        && (startsWith("q'", start) || startsWith("Q'", start))) {
      int pair = "[({<".indexOf(charAt(start + 2));
      int close =
          text.indexOf((pair < 0 ? charAt(start + 2) : "])}>".charAt(pair)) + "'", start + 3);
      closeAt(close < 0 ? -1 : close + 2);
      return SqlToken.Type.STRING;
    }
    int quote = start + prefixLength();
    if (charAt(quote) == '\'' || (first == '"' && dialect.has(Feature.DOUBLE_QUOTED_STRINGS))) {
      string(quote);
      includeUescape(quote);
      return SqlToken.Type.STRING;
    } else if (charAt(quote) == '"'
        || first == '`'
        || (first == '[' && dialect.has(Feature.BRACKETED_NAMES))) {
      closeAt(quoteEnd(quote, /* escapes= */ false));
      includeUescape(quote);
      return SqlToken.Type.QUOTED_NAME;
    } else if (first == '_' || Character.isLetter(text.codePointAt(start)) || isHashInName(first)) {
      end = wordEnd(start, /* dollars= */ true);
      return SqlToken.Type.WORD;
    }
    return symbol();
  }

  private boolean startsLineComment(char first) {
    boolean hashComments = dialect.has(Feature.HASH_COMMENTS);
    if (first == '#') {
      return hashComments || (atItemStart && !dialect.has(Feature.HASH_IN_NAMES));
    }
    return startsWith("--", start)
        && (!hashComments
            || atItemStart
            || start + 2 == limit
            || isSpace(charAt(start + 2))
            || startsLine(text, start)
            || startsWith("---", start));
  }

  /** Whether only spaces precede an offset on its line. */
  static boolean startsLine(String text, int offset) {
    int at = offset;
    while (at > 0 && " \t\uFEFF".indexOf(text.charAt(at - 1)) >= 0) {
      at--;
    }
    return at == 0 || text.charAt(at - 1) == '\n' || text.charAt(at - 1) == '\r';
  }

  private boolean isHashInName(int character) {
    return character == '#' && dialect.has(Feature.HASH_IN_NAMES);
  }

  /** The length of the {@code E}, {@code N} or {@code U&} before a quote, if there is one. */
  private int prefixLength() {
    return switch (text.charAt(start)) {
      case 'E', 'e', 'N', 'n' -> charAt(start + 1) == '\'' ? 1 : 0;
      case 'U', 'u' -> startsWith("&'", start + 1) || startsWith("&\"", start + 1) ? 2 : 0;
      default -> 0;
    };
  }

  /** Two strings are one if only spaces separate them, with a line break in the default dialect. */
  private void string(int quote) {
    boolean escapes =
        dialect.has(Feature.BACKSLASH_ESCAPES) || Character.toUpperCase(charAt(start)) == 'E';
    for (int open = quote; open >= 0 && closed; open = continuation()) {
      closeAt(quoteEnd(open, escapes));
    }
  }

  /** The clause that names the escape character of {@code U&'…'} is part of its token. */
  private void includeUescape(int quote) {
    if (quote == start + 2 && closed) {
      Matcher clause = StringLiterals.UESCAPE.matcher(text).region(end, limit);
      end = clause.lookingAt() ? clause.end() : end;
    }
  }

  private int continuation() {
    boolean lineBreak = false;
    int next = end;
    for (; isSpace(charAt(next)); next++) {
      lineBreak |= charAt(next) == '\n';
    }
    boolean joins = dialect.isDefault() ? lineBreak : dialect.has(Feature.DOUBLE_QUOTED_STRINGS);
    return joins && charAt(next) == charAt(end - 1) ? next : -1;
  }

  private int quoteEnd(int open, boolean escapes) {
    char quote = text.charAt(open) == '[' ? ']' : text.charAt(open);
    for (int at = open + 1; at < limit; at++) {
      char next = text.charAt(at);
      if ((next == '\\' && escapes) || (next == quote && charAt(at + 1) == quote)) {
        at++;
      } else if (next == quote) {
        return at + 1;
      }
    }
    return -1;
  }

  private SqlToken.Type number() {
    end = digitsEnd(start);
    if (charAt(end) == '.') {
      end = digitsEnd(end + 1);
    }
    int exponent = charAt(end + 1) == '+' || charAt(end + 1) == '-' ? end + 2 : end + 1;
    if (Character.toUpperCase(charAt(end)) == 'E' && isDigit(exponent)) {
      end = digitsEnd(exponent);
    }
    return SqlToken.Type.NUMBER;
  }

  private SqlToken.Type dollar() {
    if (isDigit(start + 1)) {
      end = digitsEnd(start + 1);
      return SqlToken.Type.PARAMETER;
    }
    int tagEnd = wordEnd(start + 1, /* dollars= */ false);
    if (charAt(tagEnd) != '$' || !dialect.isDefault()) {
      return symbol();
    }
    String tag = text.substring(start, tagEnd + 1);
    int close = text.indexOf(tag, tagEnd + 1);
    closeAt(close < 0 ? -1 : close + tag.length());
    return SqlToken.Type.STRING;
  }

  private SqlToken.Type symbol() {
    end = start + Character.charCount(text.codePointAt(start));
    if (!dialect.isDefault()) {
      Matcher own = DIALECT_SYMBOL.matcher(text).region(start, limit);
      String symbol = own.lookingAt() ? CharMatcher.whitespace().removeFrom(own.group()) : "";
      if (dialect.operator(symbol) != null || dialect.keyword(symbol) != null) {
        end = own.end();
        return SqlToken.Type.SYMBOL;
      }
    }
    // In ?||x the question mark is a parameter.
    if ("(),;".indexOf(text.charAt(start)) < 0 && !startsWith("?||", start)) {
      for (int to = start + 2; to <= Math.min(limit, start + MAX_SYMBOL_LENGTH); to++) {
        if (SYMBOLS.contains(text.substring(start, to))
            && !startsWith("--", to - 1)
            && !startsWith("/*", to - 1)) {
          end = to;
        }
      }
    }
    return SqlToken.Type.SYMBOL;
  }

  private void closeAt(int offset) {
    closed = offset >= 0 && offset <= limit;
    end = closed ? offset : limit;
  }

  private int wordEnd(int from, boolean dollars) {
    int at = from;
    while (at < limit
        && (isWordPart(text.codePointAt(at), dollars) || isHashInName(text.charAt(at)))) {
      at += Character.charCount(text.codePointAt(at));
    }
    return at;
  }

  private int digitsEnd(int from) {
    int at = from;
    while (isDigit(at)) {
      at++;
    }
    return at;
  }

  private int lineEnd(int from) {
    int at = from;
    while (at < limit && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
      at++;
    }
    return at;
  }

  private boolean startsWith(String prefix, int at) {
    return at + prefix.length() <= limit && text.startsWith(prefix, at);
  }

  private boolean isDigit(int at) {
    return charAt(at) >= '0' && charAt(at) <= '9';
  }

  private char charAt(int at) {
    return at < limit ? text.charAt(at) : '\0';
  }

  private static boolean isWordPart(int character, boolean dollars) {
    return character == '$'
        ? dollars
        : Character.isUnicodeIdentifierPart(character)
            && !Character.isIdentifierIgnorable(character);
  }

  private static boolean isSpace(char character) {
    return Character.isWhitespace(character)
        || Character.isSpaceChar(character)
        || character == '\uFEFF';
  }

  private static DurocException neverClosed(SqlToken token) {
    boolean comment = token.type() == SqlToken.Type.COMMENT;
    String text = token.text();
    int length = comment ? 2 : text.startsWith("$") ? text.indexOf('$', 1) + 1 : 1;
    int from = comment || text.startsWith("$") ? 0 : StringLiterals.firstQuote(text);
    String mark = text.substring(from, from + length).replace('[', ']');
    int start = token.span().start() + from;
    return Diagnostic.error(
            ErrorCode.SYNTAX, "this " + (comment ? "comment" : "quote") + " is never closed")
        .at(token.span().source().span(start, start + length))
        .fix(
            length > 1
                ? "end it with `" + (comment ? "*/" : mark) + "`"
                : "end it with " + mark + ", and write " + mark + mark + " for one inside it")
        .toException();
  }
}
