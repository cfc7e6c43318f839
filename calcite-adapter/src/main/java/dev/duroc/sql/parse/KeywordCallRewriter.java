package dev.duroc.sql.parse;

import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Rewrites the PostgreSQL forms of POSITION, SUBSTRING and TRIM that the parser does not support.
 */
final class KeywordCallRewriter {
  private KeywordCallRewriter() {}

  /** If such a call comes next, reports the replacements for its tokens. */
  static void rewrite(SqlTokenStream tokens, BiConsumer<SqlToken, String> replace) {
    SqlToken name = tokens.peek();
    if (!tokens.peek(1).is("(")) {
      return;
    }
    if (name.is("POSITION")) {
      // The parser does not accept an operator before IN.
      separator(tokens, "IN")
          .filter(in -> separator(tokens, "FROM").isEmpty())
          .ifPresent(
              in -> {
                replace.accept(name, "\"LOCATE\"");
                replace.accept(in, ",");
              });
    } else if (name.is("SUBSTRING") && separator(tokens, "FROM").isEmpty()) {
      separator(tokens, "FOR").ifPresent(count -> replace.accept(count, "FROM 1 FOR"));
    } else if (name.is("TRIM") && tokens.peek(2).is("FROM")) {
      replace.accept(tokens.peek(2), "BOTH FROM");
    } else if (name.is("TRIM") && separator(tokens, ",").isPresent()) {
      replace.accept(name, "BTRIM");
    }
  }

  /** The first occurrence of a word in the call's argument list, outside any nested brackets. */
  private static Optional<SqlToken> separator(SqlTokenStream tokens, String word) {
    int depth = 1;
    for (int i = 2; depth > 0 && tokens.peek(i).type() != SqlToken.Type.END; i++) {
      SqlToken token = tokens.peek(i);
      if (depth == 1 && token.is(word)) {
        return Optional.of(token);
      }
      depth += token.is("(", "[") ? 1 : token.is(")", "]") ? -1 : 0;
    }
    return Optional.empty();
  }
}
