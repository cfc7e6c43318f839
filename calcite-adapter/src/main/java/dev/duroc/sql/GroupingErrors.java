package dev.duroc.sql;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlOperator;
import org.apache.commons.lang3.StringUtils;

/** The mistakes that people make with GROUP BY, aggregates and DISTINCT. */
final class GroupingErrors {
  private GroupingErrors() {}

  static Diagnostic ungrouped(Mistake mistake) {
    String written = mistake.span().text();
    String name = written.endsWith("*") ? mistake.part(1).replaceFirst(".*\\.", "") : written;
    Optional<String> keys =
        mistake
            .clauses()
            .get(Clauses.Clause.GROUP)
            .map(by -> oneLine(by).replaceFirst("(?i)GROUP BY ?", ""));
    return Diagnostic.error(ErrorCode.GROUPING, "`" + name + "` is neither grouped nor aggregated")
        .because(
            keys.map(by -> "one `" + by + "` can have many values of `" + name + "`")
                .orElse("with an aggregate and no GROUP BY, all the rows become one"))
        .fix("add `" + name + "` to GROUP BY, or pick one value with `MIN(" + name + ")`");
  }

  static Diagnostic misplacedAggregate(Mistake mistake) {
    String clause = mistake.part(1);
    Tokens tokens = new Tokens(mistake.span());
    while (!tokens.atEnd() && !(tokens.peek(1).is("(") && isAggregate(tokens.peek()))) {
      tokens.next();
    }
    Token function = tokens.next();
    tokens.skip();
    Diagnostic error =
        function.type() == Token.Type.END
            ? Diagnostic.error(ErrorCode.GROUPING, "an aggregate cannot be used in " + clause)
            : Diagnostic.error(
                    ErrorCode.GROUPING,
                    function.text().toUpperCase(Locale.ROOT) + " cannot be used in " + clause)
                .at(function.span().to(tokens.peek(-1).span()));
    if (!clause.equals("WHERE")) {
      return error.fix("work it out in a subquery, or leave it out of " + clause);
    }
    String test =
        mistake
            .clauses()
            .get(Clauses.Clause.WHERE)
            .map(where -> oneLine(where).substring("WHERE".length()).strip())
            .orElse("...");
    return error
        .because("WHERE tests single rows, before there are groups")
        .fix(
            mistake
                .clauses()
                .get(Clauses.Clause.GROUP)
                .map(
                    by ->
                        "move the test: `"
                            + oneLine(by)
                            + " HAVING "
                            + (test.matches("(?i).*\\bAND\\b.*") ? "..." : test)
                            + "`")
                .orElse(
                    "to compare each row with it, work it out in a subquery: `(SELECT ... FROM ...)`"));
  }

  private static boolean isAggregate(Token name) {
    return Operators.named(name.text()).stream().anyMatch(SqlOperator::isAggregator);
  }

  static Diagnostic nestedAggregate() {
    return Diagnostic.error(ErrorCode.GROUPING, "one aggregate cannot hold another")
        .fix("work the inner one out in a subquery in FROM, and aggregate that");
  }

  static Diagnostic distinctOrder(Mistake mistake) {
    return Diagnostic.error(ErrorCode.GROUPING, "SELECT DISTINCT can sort only by what it selects")
        .fix("add `" + mistake.span().text() + "` to the SELECT list");
  }

  private static String oneLine(Span span) {
    return StringUtils.normalizeSpace(span.text());
  }
}
