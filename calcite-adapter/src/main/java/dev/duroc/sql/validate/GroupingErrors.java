package dev.duroc.sql.validate;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.tree.ClauseSpans;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlOperator;
import org.apache.commons.lang3.StringUtils;

/** Diagnostics for common mistakes with GROUP BY, aggregates and DISTINCT. */
final class GroupingErrors {
  private GroupingErrors() {}

  static Diagnostic ungrouped(ValidationFailure failure) {
    String written = failure.span().text();
    String name = written.endsWith("*") ? failure.part(1).replaceFirst(".*\\.", "") : written;
    Optional<String> keys =
        failure
            .clauses()
            .get(ClauseSpans.Clause.GROUP)
            .map(by -> oneLine(by).replaceFirst("(?i)GROUP BY ?", ""));
    return Diagnostic.error(ErrorCode.GROUPING, "`" + name + "` is neither grouped nor aggregated")
        .because(
            keys.map(by -> "one `" + by + "` can have many values of `" + name + "`")
                .orElse("with an aggregate and no GROUP BY, all the rows become one"))
        .fix(
            written.endsWith("*")
                ? "in place of `*`, select the keys and aggregates such as `COUNT(*)`"
                : (keys.isPresent()
                        ? "add `" + name + "` to GROUP BY"
                        : "add `GROUP BY " + name + "`")
                    + ", or pick one value with `MIN("
                    + name
                    + ")`");
  }

  static Diagnostic misplacedAggregate(ValidationFailure failure) {
    String clause = failure.part(1);
    SqlTokenStream tokens = new SqlTokenStream(failure.span());
    while (!tokens.atEnd() && !(tokens.peek(1).is("(") && isAggregate(tokens.peek()))) {
      tokens.next();
    }
    SqlToken function = tokens.next();
    tokens.skip();
    Diagnostic error =
        function.type() == SqlToken.Type.END
            ? Diagnostic.error(ErrorCode.GROUPING, "an aggregate cannot be used in " + clause)
            : Diagnostic.error(
                    ErrorCode.GROUPING,
                    function.text().toUpperCase(Locale.ROOT) + " cannot be used in " + clause)
                .at(function.span().to(tokens.peek(-1).span()));
    if (!clause.equals("WHERE")) {
      return error.fix("compute it in a subquery, or leave it out of " + clause);
    }
    String call = error.span().text();
    return error
        .because("WHERE tests single rows, before there are groups")
        .fix(
            failure
                .clauses()
                .get(ClauseSpans.Clause.GROUP)
                .map(
                    by ->
                        "move the condition: `"
                            + oneLine(by)
                            + " HAVING "
                            + conjunctContaining(error.span(), failure)
                            + "`")
                .orElse(
                    "to compare each row with it, use a subquery: `(SELECT %s %s)`"
                        .formatted(
                            call,
                            failure
                                .clauses()
                                .get(ClauseSpans.Clause.FROM)
                                .map(GroupingErrors::oneLine)
                                .orElse("FROM ..."))));
  }

  /** The conjunct of WHERE that contains an aggregate. */
  private static String conjunctContaining(Span aggregate, ValidationFailure failure) {
    SqlTokenStream tokens =
        new SqlTokenStream(failure.clauses().get(ClauseSpans.Clause.WHERE).orElse(failure.span()));
    tokens.accept("WHERE");
    SqlToken first = tokens.peek();
    boolean inRange = false;
    for (; !tokens.atEnd(); tokens.skip()) {
      SqlToken next = tokens.peek();
      if (next.is("AND") && !inRange) {
        if (next.span().start() > aggregate.start()) {
          break;
        }
        first = tokens.peek(1);
      }
      inRange = next.is("BETWEEN") || (inRange && !next.is("AND"));
    }
    return oneLine(first.span().to(tokens.peek(-1).span()));
  }

  static Diagnostic noWindow(ValidationFailure failure) {
    String call = failure.span().text();
    return Diagnostic.error(ErrorCode.GROUPING, "`" + call + "` needs OVER")
        .because("it depends on the order of the rows")
        .fix("say which order: `" + call + " OVER (ORDER BY column)`");
  }

  static Diagnostic misplacedWindow(ValidationFailure failure) {
    return Diagnostic.error(
            ErrorCode.GROUPING, "a window function cannot be used in " + failure.part(1))
        .because("window functions are evaluated after " + failure.part(1))
        .fix("select it in a subquery in FROM, and use that column; or test it with `QUALIFY`");
  }

  private static boolean isAggregate(SqlToken name) {
    return OperatorTable.named(name.text()).stream().anyMatch(SqlOperator::isAggregator);
  }

  static Diagnostic nestedAggregate() {
    return Diagnostic.error(ErrorCode.GROUPING, "one aggregate cannot contain another")
        .fix("compute the inner one in a subquery in FROM, and aggregate that");
  }

  static Diagnostic distinctOrder(ValidationFailure failure) {
    return Diagnostic.error(ErrorCode.GROUPING, "SELECT DISTINCT can sort only by what it selects")
        .fix("add `" + failure.span().text() + "` to the SELECT list");
  }

  private static String oneLine(Span span) {
    return StringUtils.normalizeSpace(span.text());
  }
}
