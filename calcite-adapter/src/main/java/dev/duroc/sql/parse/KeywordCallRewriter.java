package dev.duroc.sql.parse;

import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Spells the forms of POSITION, SUBSTRING and TRIM that PostgreSQL has and the parser lacks. */
final class KeywordCallRewriter {
  private KeywordCallRewriter() {}

  /** If such a call comes next, says what the parser must be given for some of its tokens. */
  static void respell(SqlTokenStream tokens, BiConsumer<SqlToken, String> spell) {
    SqlToken name = tokens.peek();
    if (!tokens.peek(1).is("(")) {
      return;
    }
    if (name.is("POSITION")) {
      // The parser takes no operator before IN.
      separator(tokens, "IN")
          .filter(in -> separator(tokens, "FROM").isEmpty())
          .ifPresent(
              in -> {
                spell.accept(name, "\"LOCATE\"");
                spell.accept(in, ",");
              });
    } else if (name.is("SUBSTRING") && separator(tokens, "FROM").isEmpty()) {
      separator(tokens, "FOR").ifPresent(count -> spell.accept(count, "FROM 1 FOR"));
    } else if (name.is("TRIM") && tokens.peek(2).is("FROM")) {
      spell.accept(tokens.peek(2), "BOTH FROM");
    } else if (name.is("TRIM") && separator(tokens, ",").isPresent()) {
      spell.accept(name, "BTRIM");
    }
  }

  /** The first such word among the call's own arguments. */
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
