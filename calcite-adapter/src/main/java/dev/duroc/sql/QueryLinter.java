package dev.duroc.sql;

import com.google.common.graph.Traverser;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sqlparser.tree.ParsedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Warns about SQL that is valid but almost never does what its author intends. */
public final class QueryLinter {
  private QueryLinter() {}

  /** Warns about conditions that use {@code = NULL} or {@code <> NULL}. */
  public static List<Diagnostic> nullComparisons(ParsedStatement statement) {
    return statement.index().nullComparisons().stream()
        .map(
            comparison ->
                Diagnostic.warning("a comparison with null is never true")
                    .at(comparison.span())
                    .fix(comparison.negated() ? "write `IS NOT NULL`" : "write `IS NULL`"))
        .toList();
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
