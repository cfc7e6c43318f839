package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A cursor over the tokens of SQL text that passes over comments. */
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

  /** The token so far from the next one: -1 is the one last taken. */
  public SqlToken peek(int distance) {
    int index = position + distance;
    return index >= 0 && index < tokens.size() ? tokens.get(index) : end;
  }

  public SqlToken next() {
    position++;
    return peek(-1);
  }

  /** Takes these keywords or symbols if they all come next, in this order. */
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

  /** Takes one token, or all of a stretch in parentheses. */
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

  /** Takes a name such as {@code public.orders} and gives its last part. */
  public SqlToken qualifiedName() {
    SqlToken part = name();
    while (accept(".")) {
      part = name();
    }
    return part;
  }

  /** Takes names in parentheses, if a parenthesis comes next. */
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
   * Takes {@code what}, which must be there. Outside its own brackets, it ends before any of {@code
   * ends}, a semicolon or a closing parenthesis.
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
  public static boolean areAlike(Span one, Span other) {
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
