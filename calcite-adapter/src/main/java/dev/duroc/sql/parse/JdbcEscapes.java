package dev.duroc.sql.parse;

import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.function.BiConsumer;

/**
 * Takes the braces off the escapes of JDBC that the parser lacks: {@code {oj a LEFT JOIN b ON c}},
 * {@code {escape '!'}} and {@code {limit 10 offset 5}}.
 */
final class JdbcEscapes {
  private JdbcEscapes() {}

  /** If such an escape comes next, says what the parser must be given for some of its tokens. */
  static void respell(SqlTokenStream tokens, BiConsumer<SqlToken, String> spell) {
    SqlToken kind = tokens.peek(1);
    if (!tokens.peek().is("{") || !kind.is("OJ", "ESCAPE", "LIMIT")) {
      return;
    }
    int depth = 1;
    for (int i = 2; tokens.peek(i).type() != SqlToken.Type.END; i++) {
      depth += tokens.peek(i).is("{") ? 1 : tokens.peek(i).is("}") ? -1 : 0;
      if (depth == 0) {
        spell.accept(tokens.peek(), " ");
        spell.accept(kind, kind.is("OJ") ? "" : kind.text());
        spell.accept(tokens.peek(i), " ");
        return;
      }
    }
  }
}
