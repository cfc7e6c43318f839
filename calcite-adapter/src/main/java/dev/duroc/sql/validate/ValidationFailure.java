package dev.duroc.sql.validate;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.tree.ClauseSpans;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;

/**
 * A Calcite validation error and its context.
 *
 * @param parts the groups captured by the pattern that matched its message
 * @param aliases the aliases of the tables in the SELECT
 */
record ValidationFailure(Matcher parts, Span span, ClauseSpans clauses, List<String> aliases) {
  /** Whether a clause contains these words consecutively. */
  boolean clauseContains(ClauseSpans.Clause clause, String... words) {
    SqlTokenStream tokens = new SqlTokenStream(clauses.get(clause).orElse(Span.NOWHERE));
    for (; !tokens.atEnd(); tokens.next()) {
      if (tokens.accept(words)) {
        return true;
      }
    }
    return false;
  }

  /** The expression that the SELECT list names with {@code AS name}. */
  Optional<String> definitionOf(String name) {
    SqlTokenStream tokens =
        new SqlTokenStream(clauses.get(ClauseSpans.Clause.SELECT).orElse(Span.NOWHERE));
    tokens.accept("SELECT");
    tokens.accept("DISTINCT");
    for (SqlToken first = tokens.peek(); !tokens.atEnd(); ) {
      SqlToken last = tokens.peek(-1);
      if (tokens.accept("AS", name)) {
        return Optional.of(first.span().to(last.span()).text());
      } else if (tokens.accept(",")) {
        first = tokens.peek();
      } else {
        tokens.skip();
      }
    }
    return Optional.empty();
  }

  String part(int index) {
    return parts.group(index);
  }
}
