package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Locale;

/** A cursor over the tokens of SQL text, without its comments, for messages that quote the text. */
public final class SqlTokenStream {
  private final List<SqlToken> tokens;
  private final SqlToken end;
  private int position;

  public SqlTokenStream(Span sql) {
    tokens = SqlLexer.tokenize(sql);
    tokens.removeIf(token -> token.type() == SqlToken.Type.COMMENT);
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
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    position += sequence.length;
    return true;
  }

  /** Consumes one token, or a whole parenthesised group. */
  public void skip() {
    int depth = 0;
    do {
      SqlToken token = next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    } while (depth > 0 && !atEnd());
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
}
