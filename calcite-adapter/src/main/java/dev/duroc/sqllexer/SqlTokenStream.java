package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A cursor over the tokens of SQL text, which skips comments. */
public final class SqlTokenStream {
  private final List<SqlToken> tokens;
  private final SqlToken end;
  private int position;

  public SqlTokenStream(Span sql) {
    tokens = SqlToken.scan(sql).stream().filter(t -> t.type() != SqlToken.Type.COMMENT).toList();
    int last = tokens.isEmpty() ? sql.start() : tokens.get(tokens.size() - 1).span().end();
    end = new SqlToken(SqlToken.Type.END, sql.source().span(last, last));
  }

  public boolean atEnd() {
    return position >= tokens.size();
  }

  public SqlToken peek() {
    return peek(0);
  }

  /** Returns the token at this distance from the next one; -1 is the last token consumed. */
  public SqlToken peek(int distance) {
    int index = position + distance;
    return index >= 0 && index < tokens.size() ? tokens.get(index) : end;
  }

  public SqlToken next() {
    position++;
    return peek(-1);
  }

  /** Consumes these keywords or symbols if they all come next, in this order. */
  public boolean accept(String... sequence) {
    boolean found = IntStream.range(0, sequence.length).allMatch(i -> peek(i).is(sequence[i]));
    position += found ? sequence.length : 0;
    return found;
  }

  public void expect(String spelling) {
    if (!accept(spelling)) {
      throw expected("`" + spelling + "`");
    }
  }

  public SqlToken expect(SqlToken.Type type, String what) {
    if (peek().type() != type) {
      throw expected(what);
    }
    return next();
  }

  /** Consumes one token, or a whole parenthesised group. */
  public void skip() {
    int depth = 0;
    do {
      SqlToken token = next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    } while (depth > 0 && !atEnd());
  }

  public SqlToken name() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return next();
  }

  /** Consumes a name such as {@code public.orders}, and returns its last part. */
  public SqlToken qualifiedName() {
    SqlToken part = name();
    while (accept(".")) {
      part = name();
    }
    return part;
  }

  /** Consumes a parenthesised list of names, if a parenthesis comes next. */
  public List<SqlToken> names() {
    List<SqlToken> names = new ArrayList<>();
    if (accept("(")) {
      do {
        names.add(name());
      } while (accept(","));
      expect(")");
    }
    return names;
  }

  /**
   * Consumes at least one token, and stops before any of {@code ends}, a semicolon or a closing
   * parenthesis that is outside brackets. {@code what} describes the expected text, for the error
   * if there is none.
   */
  public Span upTo(String what, String... ends) {
    int start = position;
    for (int depth = 0; !atEnd() && (depth > 0 || !(peek().is(ends) || peek().is(";", ")"))); ) {
      SqlToken token = next();
      depth += token.is("(", "[") ? 1 : token.is(")", "]") ? -1 : 0;
    }
    if (position == start) {
      throw expected(what);
    }
    return tokens.get(start).span().to(peek(-1).span());
  }

  /** Whether two texts differ only in spaces, comments and the case of their words. */
  public static boolean areEquivalent(Span one, Span other) {
    return spellings(one).equals(spellings(other));
  }

  private static List<String> spellings(Span sql) {
    return new SqlTokenStream(sql)
        .tokens.stream()
            .filter(token -> !token.is(";"))
            .map(token -> token.isName() ? token.unquoted().toLowerCase(Locale.ROOT) : token.text())
            .toList();
  }

  public DurocException expected(String what) {
    return Diagnostic.error(ErrorCode.SYNTAX, "expected " + what)
        .at(peek().span())
        .because(atEnd() ? "the text ends here" : "found `" + peek().text() + "`")
        .toException();
  }
}
