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

/**
 * Makes the relations that expressions use as scalars available to each row, by joining to a
 * single-row aggregate.
 */
final class ScalarRelationJoins {
  private record Source(BoundRelation relation, int position) {}

  private final RelationLowering lowering;
  private final Map<Source, RelNode> plans = new HashMap<>();

  ScalarRelationJoins(RelationLowering lowering) {
    this.lowering = lowering;
  }

  /** Returns the relation, with extra columns for any scalars that {@code expressions} refer to. */
  LoweredRelation attach(LoweredRelation relation, List<BoundExpression> expressions) {
    Set<BoundExpression.Scalar> scalars = new LinkedHashSet<>();
    expressions.forEach(expression -> collect(expression, scalars));
    Map<Source, Integer> positions = new HashMap<>();
    RelNode plan = relation.plan();
    ExpressionLowering mapping = relation.expressions();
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
          mapping.apply(
              SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
              BOOLEAN,
              List.of(
                  rex.makeInputRef(plan, position),
                  mapping.lower(new BoundExpression.Constant(1L, LONG))));
      mapping =
          mapping.with(
              scalar,
              mapping.apply(
                  RuntimeChecks.checkedValue(scalar.tooMany()),
                  scalar.type(),
                  List.of(rex.makeInputRef(plan, position + 1), single)));
    }
    return new LoweredRelation(plan, mapping);
  }

  private static void collect(BoundExpression expression, Set<BoundExpression.Scalar> scalars) {
    if (expression instanceof BoundExpression.Scalar scalar) {
      scalars.add(scalar);
    }
    for (BoundExpression operand : expression.operands()) {
      collect(operand, scalars);
    }
  }

  /** A single-row plan of the relation's row count and the field's value in an arbitrary row. */
  private RelNode oneRow(Source source) {
    RelNode plan = plans.get(source);
    if (plan == null) {
      LoweredRelation relation = lowering.lowerInput(source.relation(), List.of());
      RexNode field =
          relation
              .expressions()
              .lower(new BoundExpression.FieldAccess(source.relation().row(), source.position()));
      AggregateBuilder aggregates = new AggregateBuilder(relation.plan(), List.of());
      aggregates.count(null, false, null);
      aggregates.call(SqlStdOperatorTable.ANY_VALUE, field, false, null);
      plan = aggregates.build();
      plans.put(source, plan);
    }
    return plan;
  }
}
