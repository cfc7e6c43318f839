package dev.duroc.translate.pig.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The {@link ColumnUsage} on each node of a plan, from all its readers together.
 *
 * <p>Text that is only passed on needs no cleaning, since Pig writes {@code ''} and NULL alike. So
 * this is also where it is decided which uses of a column can tell the two apart.
 */
public final class ColumnUsageAnalysis {
  private final Map<RelNode, ColumnUsage> demands = new HashMap<>();
  private final Multiset<RelNode> readers = HashMultiset.create();
  private final PlanProperties properties;

  ColumnUsageAnalysis(RelNode plan, ColumnUsage result, PlanProperties properties) {
    this.properties = properties;
    demands.put(plan, result);
    for (RelNode node :
        ImmutableList.copyOf(Traverser.forGraph(RelNode::getInputs).depthFirstPostOrder(plan))
            .reverse()) {
      for (int i = 0; i < node.getInputs().size(); i++) {
        readers.add(node.getInput(i));
        demands.merge(node.getInput(i), below(node, i, of(node)), ColumnUsage::plus);
      }
    }
  }

  public ColumnUsage of(RelNode node) {
    return requireNonNull(demands.get(node));
  }

  public int readers(RelNode node) {
    return readers.count(node);
  }

  private ColumnUsage below(RelNode node, int side, ColumnUsage usage) {
    RelNode input = node.getInput(side);
    if (node instanceof Project project) {
      return usage.through(project.getProjects(), project.getRowType());
    } else if (node instanceof Filter filter) {
      return usage
          .passing(RelOptUtil.InputFinder.bits(filter.getCondition()))
          .inspecting(inspected(filter.getCondition()));
    } else if (node instanceof Sort sort) {
      return usage.inspecting(ImmutableBitSet.of(sort.getCollation().getKeys()));
    } else if (node instanceof ScalarRelation scalar) {
      return usage.vanishing(scalar.mayVanish());
    } else if (node instanceof Join join) {
      return ofJoined(join, side, usage);
    } else if (node instanceof Aggregate aggregate) {
      List<RexNode> keys =
          Lists.transform(aggregate.getGroupSet().asList(), RelNodes.fields(input)::get);
      ColumnUsage needed =
          groupedBy(
              aggregate.getGroupSet().asList(),
              input,
              usage.passing(ImmutableBitSet.range(keys.size())).through(keys, node.getRowType()));
      return withArguments(needed, aggregate.getAggCallList(), usage.used(), keys.size());
    } else if (node instanceof PigWindow pigWindow) {
      PigWindow.Window window = pigWindow.window();
      ColumnUsage needed =
          groupedBy(window.partition(), input, usage.of(input, 0, node.getRowType()))
              .inspecting(ImmutableBitSet.of(RelCollations.ordinals(window.order())));
      return withArguments(
          needed,
          Lists.transform(pigWindow.calls(), PigWindow.Call::function),
          usage.used(),
          RelNodes.width(input));
    }
    return usage.of(input, 0, node.getRowType());
  }

  private ColumnUsage ofJoined(Join join, int side, ColumnUsage usage) {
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
      // A column that is NOT NULL has no '' for this one's to meet.
      boolean harmless =
          PlanProperties.column(own).isPresent()
              && SqlTypeUtil.isCharacter(own.getType())
              && PlanProperties.column(other)
                  .flatMap(column -> properties.stored(join.getInput(1 - side), column))
                  .filter(type -> !type.isNullable())
                  .isPresent();
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(own);
      needed = harmless ? needed.passing(read) : needed.inspecting(read);
    }
    return needed;
  }

  /** Keys straight from a table are missing in only one way, whichever that is. */
  private ColumnUsage groupedBy(List<Integer> keys, RelNode input, ColumnUsage usage) {
    return usage
        .passing(ImmutableBitSet.of(keys))
        .inspecting(
            ImmutableBitSet.of(
                keys.stream().filter(key -> properties.stored(input, key).isEmpty()).toList()));
  }

  private static ColumnUsage withArguments(
      ColumnUsage usage, List<AggregateCall> calls, ImmutableBitSet used, int first) {
    ColumnUsage needed = usage.vanishing(false);
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      if (used.get(first + i)) {
        needed =
            needed.inspecting(
                ImmutableBitSet.of(
                        RelNodes.concat(call.getArgList(), call.getCollation().getKeys()))
                    .setIf(call.filterArg, call.hasFilter()));
      }
    }
    return needed;
  }

  /**
   * The columns whose NULL must be told from ''. A test that neither passes can take them alike.
   */
  private static ImmutableBitSet inspected(RexNode condition) {
    if (condition instanceof RexCall call) {
      List<RexNode> operands = call.getOperands();
      if (call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
        return ImmutableBitSet.union(
            operands.stream().map(ColumnUsageAnalysis::inspected).toList());
      }
      if (operands.size() > 1
          && SqlCasts.withoutWidening(operands.get(0)) instanceof RexInputRef
          && SqlCasts.constant(operands.get(1)) instanceof String text
          && (call.isA(SqlKind.EQUALS) || call.getOperator().getName().matches("I?LIKE"))
          && !CharMatcher.is('%').matchesAllOf(text)) {
        return ImmutableBitSet.of();
      }
    }
    return RelOptUtil.InputFinder.bits(condition);
  }
}
