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
 * Converts a correlated plan to a {@link DecorrelatedPlan}, bottom-up. Correlated predicates are
 * pulled up through each operator as far as possible, and the outer values are joined in only where
 * that fails (Neumann and Kemper, <i>Unnesting Arbitrary Queries</i>, 2015).
 *
 * <p>Calcite's decorrelators copy the whole outer query for each subquery, re-evaluate RANDOM(),
 * and support neither {@link Flatten} nor {@link RecursiveUnion}.
 */
public final class Decorrelator {
  private final CorrelationContext outer;
  private final IdentityHashMap<RelNode, Boolean> correlated = new IdentityHashMap<>();
  private final Map<Span, DecorrelatedPlan> latestRows = new HashMap<>();

  public Decorrelator(CorrelationContext outer) {
    this.outer = outer;
  }

  public DecorrelatedPlan decorrelate(RelNode node) {
    if (!isCorrelated(node)) {
      return DecorrelatedPlan.uncorrelated(node);
    } else if (node instanceof Filter filter) {
      return filter(decorrelate(filter.getInput()), filter.getCondition());
    } else if (node instanceof Project project) {
      return project(decorrelate(project.getInput()), project);
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(decorrelate(aggregate.getInput()), aggregate);
    } else if (node instanceof Sort sort) {
      return limit(decorrelate(sort.getInput()), sort);
    } else if (node instanceof Join join) {
      return join(join);
    } else if (node instanceof Flatten flatten) {
      DecorrelatedPlan rows = outer.withCorrelationKeys(decorrelate(flatten.getInput()));
      return withPlan(rows, new Flatten(rows.plan(), flatten.field()));
    } else if (node instanceof SetOp operation) {
      List<DecorrelatedPlan> inputs =
          operation.getInputs().stream().map(this::withOuterValues).toList();
      return withPlan(
          inputs.get(0),
          operation.copy(operation.getTraitSet(), Lists.transform(inputs, DecorrelatedPlan::plan)));
    } else if (node instanceof RecursiveUnion union) {
      return recursion(union);
    } else if (node instanceof RecursiveUnion.WorkingTable workingTable) {
      DecorrelatedPlan rows = requireNonNull(latestRows.get(workingTable.nameSpan()));
      return withPlan(
          rows,
          new RecursiveUnion.WorkingTable(
              workingTable.getCluster(),
              rows.plan().getRowType(),
              workingTable.nameSpan(),
              workingTable.allIterations()));
    }
    throw new IllegalStateException(node + " is correlated");
  }

  private boolean isCorrelated(RelNode node) {
    if (node instanceof RecursiveUnion.WorkingTable workingTable) {
      return latestRows.containsKey(workingTable.nameSpan());
    }
    Boolean known = correlated.get(node);
    if (known == null) {
      known =
          !RexTrees.find(node, outer::isOuterReference).isEmpty()
              || node.getInputs().stream().anyMatch(this::isCorrelated);
      correlated.put(node, known);
    }
    return known;
  }

  /**
   * Decorrelates a node with the outer values as its correlation keys, so that the keys of
   * different plans line up.
   */
  private DecorrelatedPlan withOuterValues(RelNode node) {
    return outer.withCorrelationKeys(outer.joinWithDomain(decorrelate(node)));
  }

  /** Replaces the plan of keyed rows with another that starts with the same fields and keys. */
  private static DecorrelatedPlan withPlan(DecorrelatedPlan keyed, RelNode plan) {
    List<RexNode> columns = RelNodes.fields(plan);
    return new DecorrelatedPlan(
        plan,
        columns.subList(0, keyed.fields().size()),
        RelNodes.substitute(keyed.conditions(), columns, keyed.rex()),
        false);
  }

  private static List<RexNode> keysOf(DecorrelatedPlan keyed) {
    return Util.skip(RelNodes.fields(keyed.plan()), keyed.fields().size());
  }

  private DecorrelatedPlan filter(DecorrelatedPlan input, RexNode condition) {
    DecorrelatedPlan rows = outer.dropSingleRowGuarantee(input);
    List<RexNode> uncorrelated = new ArrayList<>();
    List<RexNode> pulledUp = new ArrayList<>(rows.conditions());
    for (RexNode predicate : rows.inlineFields(RelOptUtil.conjunctions(condition))) {
      // A scalar subquery with several rows is an error only if some outer row reaches it.
      boolean pullUp =
          outer.readsOuter(List.of(predicate))
              || RexTrees.contains(predicate, SingleRowCheck.ONLY_VALUE::isCalledBy);
      (pullUp ? pulledUp : uncorrelated).add(predicate);
    }
    DecorrelatedPlan kept =
        new DecorrelatedPlan(
            RelNodes.filter(rows.plan(), uncorrelated), rows.fields(), pulledUp, false);
    // Two tables may be related only through the outer row, so join the outer values in before they
    // become a cross product.
    return spansJoin(rows.plan(), RelOptUtil.InputFinder.bits(pulledUp, null))
        ? outer.joinWithDomain(kept)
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
      return input.withFields(input.inlineFields(project.getProjects()));
    }
    int width = input.fields().size();
    boolean readsOuter = outer.readsOuter(project.getProjects());
    DecorrelatedPlan rows =
        outer.withCorrelationKeys(
            readsOuter
                ? input.withFields(RelNodes.concat(input.fields(), outer.outerReferences()))
                : input);
    List<RexNode> keys = keysOf(rows);
    List<RexNode> fields =
        outer
            .replacingReferences(Util.skip(rows.fields(), width))
            .apply(rows.inlineFields(project.getProjects()));
    RexShuttle partitionByKeys =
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
    RelNode plan =
        RelNodes.project(rows.plan(), RelNodes.concat(keys, partitionByKeys.apply(fields)));
    List<RexNode> columns = RelNodes.fields(plan);
    return new DecorrelatedPlan(
        plan,
        Util.skip(columns, keys.size()),
        RelNodes.substitute(rows.conditions(), RelNodes.concat(rows.fields(), columns), rows.rex()),
        false);
  }

  private DecorrelatedPlan aggregate(DecorrelatedPlan input, Aggregate aggregate) {
    List<AggregateCall> calls = aggregate.getAggCallList();
    DecorrelatedPlan groups =
        outer.aggregate(
            input,
            aggregate.getGroupSet(),
            builder -> calls.stream().map(builder::aggregateCall).toList());
    if (!groups.singleRow()) {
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
    DecorrelatedPlan rows = outer.withCorrelationKeys(input);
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
    DecorrelatedPlan left = outer.dropSingleRowGuarantee(decorrelate(join.getLeft()));
    DecorrelatedPlan right = outer.dropSingleRowGuarantee(decorrelate(join.getRight()));
    return switch (join.getJoinType()) {
      case INNER -> filter(product(left, right), join.getCondition());
      case FULL ->
          fullJoin(
              outer.withCorrelationKeys(outer.joinWithDomain(left)),
              outer.withCorrelationKeys(outer.joinWithDomain(right)),
              join.getCondition());
      case RIGHT -> rightJoin(left, right, join);
      default -> leftDrivenJoin(left, right, join.getJoinType(), join.getCondition());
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

  /**
   * Decorrelates a join whose result is decided per left row, and which therefore needs the outer
   * values in that row.
   */
  private DecorrelatedPlan leftDrivenJoin(
      DecorrelatedPlan left, DecorrelatedPlan right, JoinRelType type, RexNode condition) {
    List<RexNode> predicates = RelOptUtil.conjunctions(condition);
    List<RexNode> involved =
        RelNodes.concat(
            RelNodes.concat(predicates, left.fields()),
            RelNodes.concat(right.fields(), right.conditions()));
    if (!outer.readsOuter(involved)) {
      return left.join(right, type, predicates, new RexShuttle());
    }
    DecorrelatedPlan bound = outer.joinWithDomain(left);
    List<RexNode> values = RelNodes.fields(bound.plan()).subList(0, outer.outerReferences().size());
    // During the join, the outer values are extra leading fields.
    DecorrelatedPlan joined =
        bound
            .withFields(RelNodes.concat(values, bound.fields()))
            .join(
                right,
                type,
                outer.replacingReferences(values).apply(RexUtil.shift(predicates, values.size())),
                outer.replacingReferences(values));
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
        leftDrivenJoin(/* left= */ right, /* right= */ left, JoinRelType.LEFT, swapped);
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
    List<RexNode> predicates =
        RelNodes.concat(
            RelNodes.substitute(List.of(condition), fields, rex),
            outer.equalOuterValues(rightKeys));
    RelNode plan =
        RelNodes.join(
            left.plan(),
            right.plan(),
            JoinRelType.FULL,
            outer.replacingReferences(keysOf(left)).apply(predicates));
    List<RexNode> keys =
        Streams.zip(
                keysOf(left).stream(),
                rightKeys.stream(),
                (one, other) -> rex.makeCall(SqlStdOperatorTable.COALESCE, one, other))
            .toList();
    List<RexNode> columns = RelNodes.fields(plan);
    return new DecorrelatedPlan(
        plan,
        RelNodes.substitute(fields, columns, rex),
        outer.equalOuterValues(RelNodes.substitute(keys, columns, rex)),
        false);
  }

  /**
   * Decorrelates a recursive query by carrying the outer values in the rows through each iteration.
   */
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
    latestRows.put(union.nameSpan(), withPlan(seed, RelNodes.conform(seed.plan(), rowType)));
    correlated.clear();
    RelNode step = withOuterValues(union.step()).plan();
    return withPlan(
        seed,
        union.copy(
            union.getTraitSet(),
            List.of(RelNodes.conform(seed.plan(), rowType), RelNodes.conform(step, rowType))));
  }
}
