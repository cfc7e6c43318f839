package dev.duroc.optimize.subquery;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.function.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Keeps volatile functions evaluated once for each outer row. Decorrelation copies the values that
 * a subquery is compared with, and runs the subquery once for each distinct outer value.
 */
final class VolatileSubqueries {
  private final List<RexNode> columns;
  private final RelNode input;

  VolatileSubqueries(RelNode input) {
    this.input = input;
    this.columns = new ArrayList<>(RelNodes.fields(input));
  }

  /** The input, with the columns that the rewritten expressions read. */
  RelNode input() {
    return columns.size() == RelNodes.width(input) ? input : RelNodes.project(input, columns);
  }

  List<RexNode> rewrite(List<RexNode> expressions) {
    return RexTrees.replacing(part -> Subquery.of(part) == null ? null : rewrite((RexCall) part))
        .apply(expressions);
  }

  private RexNode rewrite(RexCall call) {
    Subquery subquery = requireNonNull(Subquery.of(call));
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> operands = new ArrayList<>(rewrite(call.getOperands()));
    operands.replaceAll(
        value ->
            RexUtil.isDeterministic(value) || SubqueryRemover.hasSubquery(value)
                ? value
                : column(value));
    RexNode tag = rowTag(rex);
    RexNode reference = Subquery.Outer.of(rex, tag.getType(), subquery.outerValues(call).size());
    RelNode plan =
        dependingOn(reference, subquery.plan(), part -> Subquery.Outer.indexOf(part) >= 0);
    if (plan.equals(subquery.plan())) {
      return call.clone(call.getType(), operands);
    }
    operands.add(column(tag));
    return rex.makeCall(
        call.getParserPosition(),
        call.getType(),
        new Subquery(subquery.form(), subquery.comparison(), plan),
        operands);
  }

  private RexNode column(RexNode value) {
    if (!columns.contains(value)) {
      columns.add(value);
    }
    return new RexInputRef(columns.indexOf(value), value.getType());
  }

  /** A value that tells the outer rows apart. Two that share it by chance only share a result. */
  static RexNode rowTag(RexBuilder rex) {
    return rex.makeCall(FunctionRegistry.named("RANDOM"));
  }

  /**
   * Makes each volatile call in the correlated part of a plan read a {@link #rowTag}, so that it is
   * evaluated for each outer row. Returns the plan itself if it has no such call.
   */
  static RelNode dependingOn(RexNode tag, RelNode plan, Predicate<RexNode> isOuterReference) {
    if (SubqueryRemover.findInPlan(plan, VolatileSubqueries::isVolatileCall).isEmpty()
        || SubqueryRemover.findInPlan(plan, isOuterReference).isEmpty()) {
      return plan;
    }
    RexBuilder rex = plan.getCluster().getRexBuilder();
    List<RelNode> inputs =
        plan.getInputs().stream().map(each -> dependingOn(tag, each, isOuterReference)).toList();
    RexNode condition =
        rex.makeCall(
            SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, tag, rex.makeZeroLiteral(tag.getType()));
    return (inputs.equals(plan.getInputs()) ? plan : plan.copy(plan.getTraitSet(), inputs))
        .accept(
            RexTrees.replacing(
                part ->
                    isVolatileCall(part)
                        ? rex.makeCall(
                            part.getType(),
                            SqlStdOperatorTable.CASE,
                            List.of(condition, part, part))
                        : null));
  }

  private static boolean isVolatileCall(RexNode part) {
    return part instanceof RexCall call
        && call.getOperator() instanceof ScalarFunction function
        && !function.isDeterministic();
  }
}
