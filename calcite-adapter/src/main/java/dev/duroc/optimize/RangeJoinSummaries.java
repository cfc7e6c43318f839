package dev.duroc.optimize;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.PigAggregates;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Lets a range join summarise its matches when they are only aggregated, or only the first is kept.
 * A running total or an as-of lookup by a correlated subquery then visits few of its pairs.
 *
 * <pre>{@code
 * Aggregate(by a.t, COUNT(*), SUM(b.x))        Aggregate(by a.t, SUM0(n), SUM(total))
 *   Join(b.t <= a.t)                      =>     SummarizedJoin(b.t <= a.t, SUM0(n), SUM(total))
 *     a                                            a
 *     b                                            Project(t, n=1, total=x)
 *                                                    b
 * }</pre>
 */
final class RangeJoinSummaries {
  /** Expressions are copied from the projections above a join, which could take long for many. */
  private static final int MAX_PROJECTIONS = 4;

  private static final ImmutableSet<SqlKind> INEQUALITIES =
      Sets.immutableEnumSet(
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL);

  private static final ImmutableSet<SqlKind> MERGEABLE =
      Sets.immutableEnumSet(
          SqlKind.COUNT, SqlKind.SUM, SqlKind.SUM0, SqlKind.MIN, SqlKind.MAX, SqlKind.ANY_VALUE);

  private final Join join;
  private final int side;
  private final int leftWidth;

  /** The fields of the consumer's input, over the fields of the join. */
  private final List<RexNode> fields;

  private final RexBuilder rex;

  private RangeJoinSummaries(Join join, int side, List<RexNode> fields) {
    this.join = join;
    this.side = side;
    this.leftWidth = RelNodes.width(join.getLeft());
    this.fields = fields;
    this.rex = join.getCluster().getRexBuilder();
  }

  static RelNode apply(RelNode original) {
    List<RelNode> inputs = original.getInputs().stream().map(RangeJoinSummaries::apply).toList();
    RelNode node =
        inputs.equals(original.getInputs())
            ? original
            : original.copy(original.getTraitSet(), inputs);
    if (!(node instanceof Aggregate || node instanceof WindowNode)) {
      return node;
    }
    List<Project> projects = new ArrayList<>();
    RelNode below = node.getInput(0);
    while (below instanceof Project project
        && projects.size() < MAX_PROJECTIONS
        && project.getProjects().stream().allMatch(RexUtil::isDeterministic)) {
      projects.add(0, project);
      below = project.getInput();
    }
    if (!(below instanceof Join join) || !isRangeJoin(join)) {
      return node;
    }
    List<RexNode> fields = RelNodes.fields(join);
    for (Project project : projects) {
      fields =
          RelNodes.substitute(project.getProjects(), fields, join.getCluster().getRexBuilder());
    }
    for (int side : summarizableSides(join.getJoinType())) {
      RangeJoinSummaries summaries = new RangeJoinSummaries(join, side, fields);
      if (node instanceof Aggregate aggregate && summaries.canPreAggregate(aggregate)) {
        return summaries.preAggregate(aggregate);
      } else if (node instanceof WindowNode window && summaries.keepsOnlyFirst(window)) {
        RelNode input = summaries.keepFirst(window);
        for (Project project : projects) {
          input = project.copy(project.getTraitSet(), List.of(input));
        }
        return node.copy(node.getTraitSet(), List.of(input));
      }
    }
    return node;
  }

  private static boolean isRangeJoin(Join join) {
    int leftWidth = RelNodes.width(join.getLeft());
    return RexTrees.find(List.of(join.getCondition()), part -> part.isA(INEQUALITIES)).stream()
        .map(RelOptUtil.InputFinder::bits)
        .anyMatch(read -> read.length() > leftWidth && read.nextSetBit(0) < leftWidth);
  }

  private static List<Integer> summarizableSides(JoinRelType type) {
    return switch (type) {
      case INNER -> List.of(1, 0);
      case LEFT -> List.of(1);
      case RIGHT -> List.of(0);
      default -> List.of();
    };
  }

  private boolean keepsOnlyFirst(WindowNode window) {
    return window.rankLimit() == 1
        && window.calls().stream().allMatch(call -> call.function().getKind() == SqlKind.ROW_NUMBER)
        && window.partitionKeys().stream().allMatch(key -> readsOnly(1 - side, fields.get(key)))
        && window.order().stream().allMatch(key -> isOwnField(fields.get(key.getFieldIndex())));
  }

  private RelNode keepFirst(WindowNode window) {
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation key : window.order()) {
      int field = ((RexInputRef) fields.get(key.getFieldIndex())).getIndex();
      order.add(key.withFieldIndex(field - side * leftWidth));
    }
    return new SummarizedJoin(
        join.getLeft(),
        join.getRight(),
        join.getCondition(),
        join.getJoinType(),
        side,
        order,
        Map.of());
  }

  private boolean canPreAggregate(Aggregate aggregate) {
    return !aggregate.getAggCallList().isEmpty()
        && aggregate.getGroupSet().asList().stream()
            .allMatch(key -> readsOnly(1 - side, fields.get(key)))
        && aggregate.getAggCallList().stream().allMatch(this::canPreAggregate);
  }

  private boolean canPreAggregate(AggregateCall call) {
    return (MERGEABLE.contains(call.getAggregation().getKind())
            || call.getAggregation().equals(PigAggregates.UNCHECKED_SUM))
        && call.getArgList().size() <= 1
        && readsOnly(side, partialOf(call));
  }

  /**
   * Evaluates the arguments below the join, so also for rows that match nothing and must raise no
   * error. A row for which they fail is therefore only marked, and comes first in a summary. Its
   * arguments are evaluated again above the join, as are those of an outer join's padding.
   */
  private RelNode preAggregate(Aggregate aggregate) {
    List<AggregateCall> calls = aggregate.getAggCallList();
    List<RexNode> partials = calls.stream().map(this::partialOf).toList();
    RelNode input = join.getInput(side);
    int width = RelNodes.width(input);
    RexNode succeeds =
        partials.stream().anyMatch(RexCall.class::isInstance)
            ? rex.makeCall(SummarizedJoin.SUCCEEDS, RexUtil.shift(partials, -side * leftWidth))
            : rex.makeLiteral(true);
    List<RexNode> columns = new ArrayList<>(RelNodes.fields(input));
    columns.add(succeeds);
    Map<Integer, SqlAggFunction> merges = new LinkedHashMap<>();
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      merges.put(columns.size(), isCount(call) ? SqlStdOperatorTable.SUM0 : call.getAggregation());
      RexNode partial = RexUtil.shift(partials.get(i), -side * leftWidth);
      columns.add(RelNodes.nullUnless(succeeds, partial, rex));
    }
    List<RelNode> inputs = new ArrayList<>(join.getInputs());
    inputs.set(side, RelNodes.project(input, withInputTypes(columns, input)));
    int mark = side * leftWidth + width;
    UnaryOperator<RexNode> moved = value -> RexUtil.shift(value, mark, columns.size() - width);
    boolean needsMark = !succeeds.isAlwaysTrue() || join.getJoinType().isOuterJoin();
    RelBuilder builder = PlanFactories.newBuilder(join.getCluster());
    builder.push(
        new SummarizedJoin(
            inputs.get(0),
            inputs.get(1),
            moved.apply(join.getCondition()),
            join.getJoinType(),
            side,
            needsMark ? List.of(new RelFieldCollation(width)) : List.of(),
            merges));

    List<RexNode> projected = new ArrayList<>();
    aggregate.getGroupSet().forEach(key -> projected.add(moved.apply(fields.get(key))));
    for (int i = 0; i < calls.size(); i++) {
      RexNode partial = builder.field(mark + 1 + i);
      projected.add(
          needsMark
              ? builder.call(
                  SqlStdOperatorTable.CASE,
                  builder.field(mark),
                  partial,
                  moved.apply(partials.get(i)))
              : partial);
    }
    builder.project(projected, List.of(), true);
    List<RelBuilder.AggCall> totals = new ArrayList<>();
    for (SqlAggFunction merge : merges.values()) {
      totals.add(
          builder.aggregateCall(merge, builder.field(aggregate.getGroupCount() + totals.size())));
    }
    builder.aggregate(builder.groupKey(ImmutableBitSet.range(aggregate.getGroupCount())), totals);
    return RelNodes.conform(builder.build(), aggregate.getRowType());
  }

  /** The result of an aggregate function for just one row, or null if it skips the row. */
  private RexNode partialOf(AggregateCall call) {
    RexNode value = call.getArgList().isEmpty() ? one() : fields.get(call.getArgList().get(0));
    if (isCount(call)) {
      value =
          value instanceof RexLiteral && !RexUtil.isNull(value)
              ? one()
              : RelNodes.nullUnless(
                  rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value), one(), rex);
    } else if (PhysicalType.of(value.getType()) != PhysicalType.of(call.getType())) {
      value =
          rex.makeAbstractCast(
              rex.getTypeFactory().createTypeWithNullability(call.getType(), true), value, false);
    }
    return call.hasFilter() ? RelNodes.nullUnless(fields.get(call.filterArg), value, rex) : value;
  }

  /** Above an outer join, the fields of its padded side have become nullable. */
  private List<RexNode> withInputTypes(List<RexNode> values, RelNode input) {
    return RelNodes.substitute(values, RelNodes.fields(input), rex);
  }

  private RexNode one() {
    return rex.makeBigintLiteral(BigDecimal.ONE);
  }

  private static boolean isCount(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.COUNT;
  }

  private boolean isOwnField(RexNode value) {
    return value instanceof RexInputRef && readsOnly(side, value);
  }

  private boolean readsOnly(int input, RexNode value) {
    return RelOptUtil.InputFinder.bits(value).asList().stream()
        .allMatch(field -> (field >= leftWidth) == (input == 1));
  }
}
