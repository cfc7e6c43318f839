package dev.duroc.explain;

import com.google.common.collect.Lists;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.InMemoryScan;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.builtin.InternalFunctions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * The behaviours of a plan that ILLUSTRATE's example rows should demonstrate. Each goal is itself a
 * plan, which returns a row if the goal is met.
 */
final class CoverageGoals {
  /** For a limit up to this size, the examples should show it discarding rows. */
  private static final int SMALL_LIMIT = 3;

  private final RexBuilder rex;
  private final List<RelNode> goals = new ArrayList<>();

  private CoverageGoals(RexBuilder rex) {
    this.rex = rex;
  }

  /**
   * The goals for the given steps, most important first: each step should have rows, and a visible
   * effect on them.
   */
  static List<RelNode> of(List<RelNode> steps) {
    CoverageGoals found = new CoverageGoals(steps.get(0).getCluster().getRexBuilder());
    Set<RelNode> seen = new HashSet<>();
    for (RelNode step : Lists.reverse(steps)) {
      found.goals.add(step);
      found.visit(step, seen);
    }
    return found.goals;
  }

  private void visit(RelNode node, Set<RelNode> seen) {
    if (!seen.add(node)) {
      return;
    } else if (node instanceof Filter filter) {
      RexNode dropped = rex.makeCall(SqlStdOperatorTable.IS_NOT_TRUE, filter.getCondition());
      goals.add(LogicalFilter.create(filter.getInput(), dropped));
    } else if (node instanceof Aggregate aggregate) {
      addGroupGoals(aggregate.getInput(), aggregate.getGroupSet());
    } else if (node instanceof CoGroup group) {
      addCogroupGoals(group);
    } else if (node instanceof Join join && join.getJoinType().isOuterJoin()) {
      List<RexNode> condition = List.of(join.getCondition());
      goals.add(RelNodes.join(join.getLeft(), join.getRight(), JoinRelType.INNER, condition));
      goals.add(moreRows(join, goals.get(goals.size() - 1)));
    } else if (node instanceof Sort sort) {
      int limit =
          sort.fetch instanceof RexLiteral count ? RexLiteral.numberValue(count).intValue() : 0;
      goals.add(moreThan(limit > 0 && limit <= SMALL_LIMIT ? limit : 2, sort.getInput()));
    } else if (node instanceof Project project) {
      RexTrees.find(project, CoverageGoals::reducesBag)
          .forEach(call -> addBagReductionGoal((RexCall) call, project.getInput()));
    }
    boolean dependent = node instanceof Correlate || node instanceof RecursiveUnion;
    node.getInputs().stream()
        .limit(dependent ? 1 : Long.MAX_VALUE)
        .forEach(input -> visit(input, seen));
    if (node instanceof InMemoryScan) {
      goals.add(moreThan(1, node));
    }
  }

  /** Adds the goals that some group has several rows, and that there is more than one group. */
  private void addGroupGoals(RelNode input, ImmutableBitSet keys) {
    RelNode sizes = countBy(input, keys);
    goals.add(RelNodes.filter(sizes, List.of(greater(RelNodes.lastField(sizes), number(1)))));
    if (!keys.isEmpty()) {
      goals.add(moreThan(1, sizes));
    }
  }

  private void addCogroupGoals(CoGroup group) {
    if (group.getInputs().size() > 1) {
      List<RexNode> bags = Util.skip(RelNodes.fields(group), group.keyCount());
      goals.add(
          RelNodes.filter(group, Lists.transform(bags, bag -> greater(size(bag), number(0)))));
    }
    addGroupGoals(group.getInput(0), ImmutableBitSet.range(group.keyCount()));
  }

  /** Adds the goal that a nested operator keeps some of a bag's tuples and drops others. */
  private void addBagReductionGoal(RexCall call, RelNode input) {
    RexNode before = size(call.getOperands().get(0));
    goals.add(
        RelNodes.filter(
            input, List.of(greater(size(call), number(0)), greater(before, size(call)))));
  }

  private static boolean reducesBag(RexNode node) {
    return Stream.of(
            ContainerOperators.FILTER, ContainerOperators.LIMIT, InternalFunctions.DISTINCT)
        .anyMatch(method -> method.isCalledBy(node));
  }

  private RelNode moreThan(int count, RelNode plan) {
    return LogicalSort.create(plan, RelCollations.EMPTY, number(count), number(1));
  }

  private RelNode moreRows(RelNode larger, RelNode smaller) {
    RelNode both =
        RelNodes.join(
            countBy(larger, ImmutableBitSet.of()),
            countBy(smaller, ImmutableBitSet.of()),
            JoinRelType.INNER,
            List.of());
    return RelNodes.filter(
        both, List.of(greater(RelNodes.fields(both).get(0), RelNodes.lastField(both))));
  }

  private static RelNode countBy(RelNode input, ImmutableBitSet keys) {
    RelBuilder builder = PlanFactories.newBuilder(input.getCluster()).push(input);
    return builder.aggregate(builder.groupKey(keys), builder.count()).build();
  }

  private RexNode size(RexNode bag) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType count =
        types.createTypeWithNullability(types.createSqlType(SqlTypeName.BIGINT), true);
    return ContainerOperators.SIZE.call(rex, count, List.of(bag));
  }

  private RexNode greater(RexNode left, RexNode right) {
    return rex.makeCall(SqlStdOperatorTable.GREATER_THAN, left, right);
  }

  private RexNode number(long value) {
    return rex.makeBigintLiteral(BigDecimal.valueOf(value));
  }
}
