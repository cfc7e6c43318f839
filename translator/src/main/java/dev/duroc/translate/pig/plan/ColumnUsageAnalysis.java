package dev.duroc.translate.pig.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.RelNodes;
import dev.duroc.translate.pig.expression.EmptyStrings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes the {@link ColumnUsage} of each node of a plan, combined over all its consumers.
 *
 * <p>An empty string need not be converted to NULL in a column that is only passed through, since
 * Pig writes {@code ''} and NULL identically. So this analysis also decides which uses of a column
 * can distinguish the two.
 */
public final class ColumnUsageAnalysis {
  private final Map<RelNode, ColumnUsage> usages = new HashMap<>();
  private final Multiset<RelNode> consumers = HashMultiset.create();
  private final PlanProperties properties;

  ColumnUsageAnalysis(RelNode plan, ColumnUsage result, PlanProperties properties) {
    this.properties = properties;
    usages.put(plan, result);
    for (RelNode node :
        ImmutableList.copyOf(Traverser.forGraph(RelNode::getInputs).depthFirstPostOrder(plan))
            .reverse()) {
      for (int i = 0; i < node.getInputs().size(); i++) {
        consumers.add(node.getInput(i));
        usages.merge(node.getInput(i), inputUsage(node, i, of(node)), ColumnUsage::plus);
      }
    }
  }

  public ColumnUsage of(RelNode node) {
    return requireNonNull(usages.get(node));
  }

  public int consumers(RelNode node) {
    return consumers.count(node);
  }

  private ColumnUsage inputUsage(RelNode node, int side, ColumnUsage usage) {
    RelNode input = node.getInput(side);
    if (node instanceof Project project) {
      return usage.through(project.getProjects(), project.getRowType());
    } else if (node instanceof Filter filter) {
      return usage
          .withUsed(RelOptUtil.InputFinder.bits(filter.getCondition()))
          .withInspected(EmptyStrings.distinguishedBy(filter.getCondition()));
    } else if (node instanceof Flatten flatten) {
      return usage
          .of(input, 0, node.getRowType())
          .withInspected(ImmutableBitSet.of(flatten.field()));
    } else if (node instanceof SingleRowAssertion check) {
      return usage
          .of(input, 0, node.getRowType())
          .withUsed(RelOptUtil.InputFinder.bits(check.holds()));
    } else if (node instanceof Sort sort) {
      return sortedBy(sort.getCollation().getFieldCollations(), input, usage);
    } else if (node instanceof ScalarRelation scalar) {
      return usage.allowingEmpty(scalar.mayBeEmpty());
    } else if (node instanceof Join join) {
      return joinInputUsage(join, side, usage);
    } else if (node instanceof Aggregate aggregate) {
      List<RexNode> keys =
          Lists.transform(aggregate.getGroupSet().asList(), RelNodes.fields(input)::get);
      ColumnUsage needed =
          groupedBy(
              aggregate.getGroupSet().asList(),
              input,
              usage.withUsed(ImmutableBitSet.range(keys.size())).through(keys, node.getRowType()));
      return withArguments(needed, aggregate.getAggCallList(), usage.used(), keys.size());
    } else if (node instanceof PigWindow pigWindow) {
      PigWindow.Window window = pigWindow.window();
      ColumnUsage needed =
          groupedBy(window.partition(), input, usage.of(input, 0, node.getRowType()))
              .withInspected(ImmutableBitSet.of(RelCollations.ordinals(window.order())));
      return withArguments(
          needed,
          Lists.transform(pigWindow.calls(), PigWindow.Call::function),
          usage.used(),
          RelNodes.width(input));
    }
    return usage.of(input, 0, node.getRowType());
  }

  private ColumnUsage joinInputUsage(Join join, int side, ColumnUsage usage) {
    RelNode input = join.getInput(side);
    ColumnUsage needed =
        side == 0
            ? usage.of(input, 0, join.getRowType())
            : join.getJoinType().projectsRight()
                ? usage.of(input, RelNodes.width(join.getLeft()), join.getRowType())
                : ColumnUsage.NOTHING;
    for (EquiJoinCondition.Key key : EquiJoinCondition.of(join).keys()) {
      RexNode own = side == 0 ? key.left() : key.right();
      RexNode other = side == 0 ? key.right() : key.left();
      // A '' finds no match in a NOT NULL column, nor in the right side once that has NULL for it.
      boolean harmless =
          PlanProperties.column(own).isPresent()
              && SqlTypeUtil.isCharacter(own.getType())
              && PlanProperties.column(other)
                  .flatMap(column -> properties.sourceColumnType(join.getInput(1 - side), column))
                  .filter(type -> !type.isNullable() || (side == 0 && !key.matchesNulls()))
                  .isPresent();
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(own);
      needed = harmless ? needed.withUsed(read) : needed.withInspected(read);
    }
    return needed;
  }

  /**
   * Adds the usage of group keys. A key read directly from a table has only one representation of a
   * missing value, '' or NULL, so it needs no conversion.
   */
  private ColumnUsage groupedBy(List<Integer> keys, RelNode input, ColumnUsage usage) {
    return usage
        .withUsed(ImmutableBitSet.of(keys))
        .withInspected(
            ImmutableBitSet.of(
                keys.stream()
                    .filter(key -> properties.sourceColumnType(input, key).isEmpty())
                    .toList()));
  }

  /** Adds the usage of sort keys. Where NULL is to come first, '' does so too. */
  private ColumnUsage sortedBy(List<RelFieldCollation> keys, RelNode input, ColumnUsage usage) {
    ColumnUsage needed = usage.allowingEmpty(false);
    for (RelFieldCollation key : keys) {
      ImmutableBitSet column = ImmutableBitSet.of(key.getFieldIndex());
      boolean harmless =
          key.direction.isDescending()
                  != (key.nullDirection == RelFieldCollation.NullDirection.FIRST)
              && properties
                  .sourceColumnType(input, key.getFieldIndex())
                  .filter(SqlTypeUtil::isCharacter)
                  .isPresent();
      needed = harmless ? needed.withUsed(column) : needed.withInspected(column);
    }
    return needed;
  }

  private static ColumnUsage withArguments(
      ColumnUsage usage, List<AggregateCall> calls, ImmutableBitSet used, int first) {
    ColumnUsage needed = usage.allowingEmpty(false);
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      if (used.get(first + i)) {
        needed =
            needed.withInspected(
                ImmutableBitSet.of(
                        RelNodes.concat(call.getArgList(), call.getCollation().getKeys()))
                    .setIf(call.filterArg, call.hasFilter()));
      }
    }
    return needed;
  }
}
