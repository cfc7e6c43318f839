package dev.duroc.sql;

import com.google.common.graph.Traverser;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Warns about SQL that is valid but almost never does what its author intends. */
public final class QueryLinter {
  private static final Pattern MAY_COMPARE_WITH_NULL = Pattern.compile("(?i)[=>]\\s*+null");

  private QueryLinter() {}

  /** Warns about conditions that use {@code = NULL} or {@code <> NULL}. */
  public static List<Diagnostic> nullComparisons(Span statement) {
    List<Diagnostic> warnings = new ArrayList<>();
    if (!MAY_COMPARE_WITH_NULL.matcher(statement.text()).find()) {
      return warnings;
    }
    SqlTokenStream tokens = new SqlTokenStream(statement);
    boolean inCondition = false;
    while (!tokens.atEnd()) {
      SqlToken first = tokens.peek();
      boolean unequal = tokens.accept("<", ">", "NULL") || tokens.accept("!", "=", "NULL");
      if (!unequal && (tokens.peek(-1).is("<", ">") || !tokens.accept("=", "NULL"))) {
        inCondition =
            tokens.next().is("WHERE", "ON", "HAVING", "WHEN")
                || (inCondition && !first.is("SET", "UPDATE", "SELECT", "END"));
      } else if (inCondition) {
        warnings.add(
            Diagnostic.warning("a comparison with null is never true")
                .at(first.span().to(tokens.peek(-1).span()))
                .fix(unequal ? "write `IS NOT NULL`" : "write `IS NULL`"));
      }
    }
    return warnings;
  }

  /** Warns about integer divisions whose result is then multiplied or rounded. */
  public static List<Diagnostic> integerDivisions(PlannedQuery query) {
    List<Diagnostic> warnings = new ArrayList<>();
    RexShuttle finder =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            call.getOperands()
                .forEach(operand -> integerDivision(call, operand).ifPresent(warnings::add));
            return super.visitCall(call);
          }
        };
    Traverser.forGraph(RelNode::getInputs)
        .breadthFirst(query.plan())
        .forEach(node -> node.accept(finder));
    return warnings;
  }

  private static Optional<Diagnostic> integerDivision(RexCall parent, RexNode operand) {
    RexNode uncast = RexUtil.removeCast(operand);
    Span span = SourcePosition.of(uncast);
    if (!(uncast instanceof RexCall quotient)
        || !quotient.getOperator().getName().equals("/")
        || !SqlTypeUtil.isIntType(quotient.getType())
        || !span.text().contains("/")) {
      return Optional.empty();
    }
    String name = parent.getOperator().getName();
    // In `age / 10 * 10` the fraction is dropped on purpose.
    boolean multiplied =
        name.equals("*")
            && parent.getOperands().stream()
                .map(RexUtil::removeCast)
                .noneMatch(RexUtil.removeCast(quotient.getOperands().get(1))::equals);
    if (!multiplied && !name.equalsIgnoreCase("ROUND")) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnostic.warning(
                "both sides are integers, so the fraction is dropped before it is "
                    + (multiplied ? "multiplied" : "rounded"))
            .at(span)
            .fix("write `" + span.text().replaceFirst("^\\(?", "$01.0 * ") + "`"));
  }
}
