package dev.duroc.optimize.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Finds the {@link DecorrelatedPlan} form of a correlated plan, from the bottom up. Tests of the
 * outer row rise through each operator as far as they can, and only where they cannot are the outer
 * values joined in (Neumann and Kemper, <i>Unnesting Arbitrary Queries</i>, 2015).
 *
 * <p>Calcite's decorrelators copy the whole outer query for each subquery, draw RANDOM() again, and
 * know neither {@link Flatten} nor {@link RecursiveUnion}.
 */
public final class Decorrelator {
  private final CorrelationContext outer;
  private final IdentityHashMap<RelNode, Boolean> correlated = new IdentityHashMap<>();
  private final Map<Span, DecorrelatedPlan> latestRows = new HashMap<>();

  public Decorrelator(CorrelationContext outer) {
    this.outer = outer;
  }

  public DecorrelatedPlan rowsOf(RelNode node) {
    if (!isCorrelated(node)) {
      return DecorrelatedPlan.independent(node);
    } else if (node instanceof Filter filter) {
      return filter(rowsOf(filter.getInput()), filter.getCondition());
    } else if (node instanceof Project project) {
      return project(rowsOf(project.getInput()), project);
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(rowsOf(aggregate.getInput()), aggregate);
    } else if (node instanceof Sort sort) {
      return limit(rowsOf(sort.getInput()), sort);
    } else if (node instanceof Join join) {
      return join(join);
    } else if (node instanceof Flatten flatten) {
      DecorrelatedPlan rows = outer.keyed(rowsOf(flatten.getInput()));
      return withPlan(rows, new Flatten(rows.plan(), flatten.field()));
    } else if (node instanceof SetOp operation) {
      List<DecorrelatedPlan> inputs =
          operation.getInputs().stream().map(this::withOuterValues).toList();
      return withPlan(
          inputs.get(0),
          operation.copy(operation.getTraitSet(), Lists.transform(inputs, DecorrelatedPlan::plan)));
    } else if (node instanceof RecursiveUnion union) {
      return recursion(union);
    } else if (node instanceof RecursiveUnion.Latest latest) {
      DecorrelatedPlan rows = requireNonNull(latestRows.get(latest.query()));
      return withPlan(
          rows,
          new RecursiveUnion.Latest(
              latest.getCluster(), rows.plan().getRowType(), latest.query(), latest.ever()));
    }
    throw new IllegalStateException(node + " is correlated");
  }

  private boolean isCorrelated(RelNode node) {
    if (node instanceof RecursiveUnion.Latest latest) {
      return latestRows.containsKey(latest.query());
    }
    Boolean known = correlated.get(node);
    if (known == null) {
      known =
          !RexTrees.find(node, outer::isRead).isEmpty()
              || node.getInputs().stream().anyMatch(this::isCorrelated);
      correlated.put(node, known);
    }
    return known;
  }

  /** Keyed rows whose keys are the outer values, so that those of different plans line up. */
  private DecorrelatedPlan withOuterValues(RelNode node) {
    return outer.keyed(outer.bound(rowsOf(node)));
  }

  /** Keyed rows from another plan that starts with the same fields and keys. */
  private static DecorrelatedPlan withPlan(DecorrelatedPlan keyed, RelNode plan) {
    List<RexNode> columns = RelNodes.fields(plan);
    return new DecorrelatedPlan(
        plan,
        columns.subList(0, keyed.fields().size()),
        RelNodes.over(keyed.conditions(), columns, keyed.rex()),
        false);
  }

  private static List<RexNode> keysOf(DecorrelatedPlan keyed) {
    return Util.skip(RelNodes.fields(keyed.plan()), keyed.fields().size());
  }

  private DecorrelatedPlan filter(DecorrelatedPlan input, RexNode condition) {
    DecorrelatedPlan rows = outer.plain(input);
    List<RexNode> now = new ArrayList<>();
    List<RexNode> later = new ArrayList<>(rows.conditions());
    for (RexNode test : rows.evaluate(RelOptUtil.conjunctions(condition))) {
      // A scalar that has several rows is an error only if some outer row gets to it.
      boolean waits =
          outer.readsOuter(List.of(test))
              || RexTrees.contains(test, SingleRowCheck.ONLY_VALUE::isCalledBy);
      (waits ? later : now).add(test);
    }
    DecorrelatedPlan kept =
        new DecorrelatedPlan(RelNodes.filter(rows.plan(), now), rows.fields(), later, false);
    // Two tables may be related only through the outer row, and must not be crossed before it is
    // there.
    return spansJoin(rows.plan(), RelOptUtil.InputFinder.bits(later, null))
        ? outer.bound(kept)
        : kept;
  }

  private static boolean spansJoin(RelNode plan, ImmutableBitSet fields) {
    if (!(plan instanceof Join join)) {
      return plan instanceof Filter filter && spansJoin(filter.getInput(), fields);
    }
    int width = RelNodes.width(join.getLeft());
    return fields.length() <= width
        ? spansJoin(join.getLeft(), fields)
        : fields.nextSetBit(0) < width
            && join.getCondition().isAlwaysTrue()
            && join.getJoinType() == JoinRelType.INNER;
  }

  private DecorrelatedPlan project(DecorrelatedPlan input, Project project) {
    if (!project.containsOver()
        && project.getProjects().stream().allMatch(RexUtil::isDeterministic)) {
      return input.withFields(input.evaluate(project.getProjects()));
    }
    int width = input.fields().size();
    boolean readsOuter = outer.readsOuter(project.getProjects());
    DecorrelatedPlan rows =
        outer.keyed(
            readsOuter ? input.withFields(RelNodes.concat(input.fields(), outer.reads())) : input);
    List<RexNode> keys = keysOf(rows);
    List<RexNode> fields =
        outer.reading(Util.skip(rows.fields(), width)).apply(rows.evaluate(project.getProjects()));
    RexShuttle eachKeyApart =
        new RexShuttle() {
          @Override
          public RexWindow visitWindow(RexWindow window) {
            return rows.rex()
                .makeWindow(
                    RelNodes.concat(keys, window.partitionKeys),
                    window.orderKeys,
                    window.getLowerBound(),
                    window.getUpperBound(),
                    window.isRows(),
                    window.getExclude());
          }
        };
    RelNode plan = RelNodes.project(rows.plan(), RelNodes.concat(keys, eachKeyApart.apply(fields)));
    List<RexNode> columns = RelNodes.fields(plan);
    return new DecorrelatedPlan(
        plan,
        Util.skip(columns, keys.size()),
        RelNodes.over(rows.conditions(), RelNodes.concat(rows.fields(), columns), rows.rex()),
        false);
  }

  private DecorrelatedPlan aggregate(DecorrelatedPlan input, Aggregate aggregate) {
    List<AggregateCall> calls = aggregate.getAggCallList();
    DecorrelatedPlan groups =
        outer.aggregate(
            input,
            aggregate.getGroupSet(),
            builder -> calls.stream().map(builder::aggregateCall).toList());
    if (!groups.alwaysOne()) {
      return groups;
    }
    return groups.withFields(
        Streams.zip(
                calls.stream(),
                groups.fields().stream(),
                (call, result) ->
                    call.getAggregation().getKind() == SqlKind.COUNT
                        ? CorrelationContext.orZero(result, groups.rex())
                        : result)
            .toList());
  }

  private DecorrelatedPlan limit(DecorrelatedPlan input, Sort sort) {
    if (sort.fetch == null && sort.offset == null) {
      return input;
    }
    DecorrelatedPlan rows = outer.keyed(input);
    RelBuilder builder = PlanFactories.newBuilder(sort.getCluster()).push(rows.plan());
    builder.projectPlus(
        builder
            .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .partitionBy(keysOf(rows))
            .orderBy(builder.fields(sort.getCollation()))
            .rowsUnbounded()
            .toRex());
    RexNode position = RelNodes.lastField(builder.peek());
    if (sort.offset != null) {
      builder.filter(builder.greaterThan(position, sort.offset));
      position = builder.call(SqlStdOperatorTable.MINUS, position, sort.offset);
    }
    if (sort.fetch != null) {
      builder.filter(builder.lessThanOrEqual(position, sort.fetch));
    }
    return withPlan(rows, builder.build());
  }

  private DecorrelatedPlan join(Join join) {
    DecorrelatedPlan left = outer.plain(rowsOf(join.getLeft()));
    DecorrelatedPlan right = outer.plain(rowsOf(join.getRight()));
    return switch (join.getJoinType()) {
      case INNER -> filter(product(left, right), join.getCondition());
      case FULL ->
          fullJoin(
              outer.keyed(outer.bound(left)), outer.keyed(outer.bound(right)), join.getCondition());
      case RIGHT -> rightJoin(left, right, join);
      default -> attach(left, right, join.getJoinType(), join.getCondition());
    };
  }

  private static DecorrelatedPlan product(DecorrelatedPlan left, DecorrelatedPlan right) {
    int width = RelNodes.width(left.plan());
    return new DecorrelatedPlan(
        RelNodes.join(left.plan(), right.plan(), JoinRelType.INNER, List.of()),
        RelNodes.concat(left.fields(), RexUtil.shift(right.fields(), width)),
        RelNodes.concat(left.conditions(), RexUtil.shift(right.conditions(), width)),
        false);
  }

  /** A join that decides for each left row, and so needs the outer values in that row. */
  private DecorrelatedPlan attach(
      DecorrelatedPlan left, DecorrelatedPlan right, JoinRelType type, RexNode condition) {
    List<RexNode> tests = RelOptUtil.conjunctions(condition);
    List<RexNode> involved =
        RelNodes.concat(
            RelNodes.concat(tests, left.fields()),
            RelNodes.concat(right.fields(), right.conditions()));
    if (!outer.readsOuter(involved)) {
      return left.join(right, type, tests, new RexShuttle());
    }
    DecorrelatedPlan bound = outer.bound(left);
    List<RexNode> values = RelNodes.fields(bound.plan()).subList(0, outer.reads().size());
    // For the time of the join the outer values are fields, in front of the others.
    DecorrelatedPlan joined =
        bound
            .withFields(RelNodes.concat(values, bound.fields()))
            .join(
                right,
                type,
                outer.reading(values).apply(RexUtil.shift(tests, values.size())),
                outer.reading(values));
    return joined.withFields(Util.skip(joined.fields(), values.size()));
  }

  private DecorrelatedPlan rightJoin(DecorrelatedPlan left, DecorrelatedPlan right, Join join) {
    int leftWidth = left.fields().size();
    int rightWidth = right.fields().size();
    RexNode swapped =
        RexTrees.replace(
            join.getCondition(),
            part ->
                part instanceof RexInputRef field
                    ? new RexInputRef(
                        (field.getIndex() + rightWidth) % (leftWidth + rightWidth), field.getType())
                    : null);
    DecorrelatedPlan joined =
        attach(/* left= */ right, /* right= */ left, JoinRelType.LEFT, swapped);
    return joined.withFields(
        RelNodes.concat(
            Util.skip(joined.fields(), rightWidth), joined.fields().subList(0, rightWidth)));
  }

  private DecorrelatedPlan fullJoin(
      DecorrelatedPlan left, DecorrelatedPlan right, RexNode condition) {
    RexBuilder rex = left.rex();
    int width = RelNodes.width(left.plan());
    List<RexNode> fields = RelNodes.concat(left.fields(), RexUtil.shift(right.fields(), width));
    List<RexNode> rightKeys = RexUtil.shift(keysOf(right), width);
    List<RexNode> tests =
        RelNodes.concat(
            RelNodes.over(List.of(condition), fields, rex), outer.areOuterValues(rightKeys));
    RelNode plan =
        RelNodes.join(
            left.plan(), right.plan(), JoinRelType.FULL, outer.reading(keysOf(left)).apply(tests));
    List<RexNode> keys =
        Streams.zip(
                keysOf(left).stream(),
                rightKeys.stream(),
                (one, other) -> rex.makeCall(SqlStdOperatorTable.COALESCE, one, other))
            .toList();
    List<RexNode> columns = RelNodes.fields(plan);
    return new DecorrelatedPlan(
        plan,
        RelNodes.over(fields, columns, rex),
        outer.areOuterValues(RelNodes.over(keys, columns, rex)),
        false);
  }

  /** The outer values travel with the rows from round to round. */
  private DecorrelatedPlan recursion(RecursiveUnion union) {
    DecorrelatedPlan seed = withOuterValues(union.seed());
    RelDataType rowType =
        union
            .getCluster()
            .getTypeFactory()
            .builder()
            .addAll(union.getRowType().getFieldList())
            .addAll(Util.skip(seed.plan().getRowType().getFieldList(), seed.fields().size()))
            .uniquify()
            .build();
    latestRows.put(union.query(), withPlan(seed, RelNodes.conform(seed.plan(), rowType)));
    correlated.clear();
    RelNode step = withOuterValues(union.step()).plan();
    return withPlan(
        seed,
        union.copy(
            union.getTraitSet(),
            List.of(RelNodes.conform(seed.plan(), rowType), RelNodes.conform(step, rowType))));
  }
}
