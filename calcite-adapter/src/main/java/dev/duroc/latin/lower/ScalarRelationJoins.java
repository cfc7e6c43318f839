package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import dev.duroc.builtin.RuntimeChecks;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundRelation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Brings the relations that terms use as scalars alongside each row, by a join to one row. */
final class ScalarRelationJoins {
  private record Source(BoundRelation relation, int position) {}

  private final RelationLowering lowering;
  private final Map<Source, RelNode> plans = new HashMap<>();

  ScalarRelationJoins(RelationLowering lowering) {
    this.lowering = lowering;
  }

  /** The frame, with more columns if {@code terms} need them. */
  LoweredRelation attach(LoweredRelation relation, List<BoundExpression> terms) {
    Set<BoundExpression.Scalar> scalars = new LinkedHashSet<>();
    terms.forEach(expression -> collect(expression, scalars));
    Map<Source, Integer> positions = new HashMap<>();
    RelNode plan = relation.plan();
    ExpressionLowering known = relation.expressions();
    RexBuilder rex = plan.getCluster().getRexBuilder();
    for (BoundExpression.Scalar scalar : scalars) {
      Source source = new Source(scalar.relation(), scalar.position());
      if (positions.putIfAbsent(source, plan.getRowType().getFieldCount()) == null) {
        plan =
            LogicalJoin.create(
                plan, oneRow(source), List.of(), rex.makeLiteral(true), Set.of(), JoinRelType.LEFT);
      }
      int position = requireNonNull(positions.get(source));
      RexNode single =
          known.apply(
              SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
              BOOLEAN,
              List.of(
                  rex.makeInputRef(plan, position),
                  known.lower(new BoundExpression.Constant(1L, LONG))));
      known =
          known.with(
              scalar,
              known.apply(
                  RuntimeChecks.provided(scalar.tooMany()),
                  scalar.type(),
                  List.of(rex.makeInputRef(plan, position + 1), single)));
    }
    return new LoweredRelation(plan, known);
  }

  private static void collect(BoundExpression expression, Set<BoundExpression.Scalar> scalars) {
    if (expression instanceof BoundExpression.Scalar scalar) {
      scalars.add(scalar);
    }
    for (BoundExpression operand : expression.operands()) {
      collect(operand, scalars);
    }
  }

  /** How many rows the relation has, and the field in one of them. */
  private RelNode oneRow(Source source) {
    RelNode plan = plans.get(source);
    if (plan == null) {
      LoweredRelation relation = lowering.frame(source.relation(), List.of());
      RexNode field =
          relation
              .expressions()
              .lower(new BoundExpression.Get(source.relation().row(), source.position()));
      AggregateBuilder aggregates = new AggregateBuilder(relation.plan(), List.of());
      aggregates.count(null, false, null);
      aggregates.call(SqlStdOperatorTable.ANY_VALUE, field, false, null);
      plan = aggregates.build();
      plans.put(source, plan);
    }
    return plan;
  }
}
