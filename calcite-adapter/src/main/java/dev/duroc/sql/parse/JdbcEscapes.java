package dev.duroc.sql.parse;

import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.function.BiConsumer;

/**
 * Removes the braces from the JDBC escapes that the parser does not support: {@code {oj a LEFT JOIN
 * b ON c}}, {@code {escape '!'}} and {@code {limit 10 offset 5}}.
 */
final class JdbcEscapes {
  private JdbcEscapes() {}

  /** If such an escape comes next, reports the replacements for its tokens. */
  static void rewrite(SqlTokenStream tokens, BiConsumer<SqlToken, String> replace) {
    SqlToken kind = tokens.peek(1);
    if (!tokens.peek().is("{") || !kind.is("OJ", "ESCAPE", "LIMIT")) {
      return;
    }
    int depth = 1;
    for (int i = 2; tokens.peek(i).type() != SqlToken.Type.END; i++) {
      depth += tokens.peek(i).is("{") ? 1 : tokens.peek(i).is("}") ? -1 : 0;
      if (depth == 0) {
        replace.accept(tokens.peek(), " ");
        replace.accept(kind, kind.is("OJ") ? "" : kind.text());
        replace.accept(tokens.peek(i), " ");
        return;
      }
    }
  }
}
