package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RexTrees;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Passes its rows on, and stops the script at one for which a scalar subquery has several rows, as
 * SQL stops the query.
 */
public final class SingleRowAssertion extends SingleRel {
  private final RexNode holds;

  private SingleRowAssertion(RelNode input, RexNode holds) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.holds = holds;
  }

  /** Checks a subquery's row count, which is null for none, in the rows that evaluate it. */
  static RelNode of(RelNode input, RexNode count, RexNode evaluated) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> harmless =
        new ArrayList<>(
            List.of(
                rex.makeCall(SqlStdOperatorTable.IS_NULL, count),
                rex.makeCall(
                    SqlStdOperatorTable.EQUALS, count, rex.makeExactLiteral(BigDecimal.ONE))));
    if (!evaluated.isAlwaysTrue()) {
      harmless.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_TRUE, evaluated));
    }
    return new SingleRowAssertion(input, rex.makeCall(SqlStdOperatorTable.OR, harmless));
  }

  /** The condition under which an expression evaluates one of its parts. */
  static RexNode evaluates(RexNode expression, RexNode part, RelBuilder builder) {
    if (!(expression instanceof RexCall call) || !RexTrees.contains(expression, part::equals)) {
      return builder.literal(expression.equals(part));
    }
    List<RexNode> ways = new ArrayList<>();
    RexNode undecided = builder.literal(true);
    for (int i = 0; i < call.operandCount(); i++) {
      RexNode operand = call.getOperands().get(i);
      RexNode reached = undecided;
      boolean isCase = call.isA(SqlKind.CASE);
      if (isCase && i % 2 == 1) {
        RexNode test = call.getOperands().get(i - 1);
        reached = builder.and(undecided, test);
        undecided = builder.and(undecided, builder.call(SqlStdOperatorTable.IS_NOT_TRUE, test));
      } else if (call.isA(SqlKind.OR)) {
        undecided = builder.and(undecided, builder.call(SqlStdOperatorTable.IS_NOT_TRUE, operand));
      } else if (call.isA(SqlKind.COALESCE)) {
        undecided = builder.and(undecided, builder.isNull(operand));
      }
      ways.add(builder.and(reached, evaluates(operand, part, builder)));
    }
    return builder.or(ways);
  }

  /** The condition, which is never null, that every row must satisfy. */
  public RexNode holds() {
    return holds;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SingleRowAssertion(sole(inputs), holds);
  }
}
