package dev.duroc.stage;

import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.GroupOrder;
import dev.duroc.algebra.Pipe;
import dev.duroc.algebra.Recursion;
import dev.duroc.optimize.Windowed;
import dev.duroc.runtime.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What the readers of a node want from it.
 *
 * @param ordered whether the order of its rows could show in a result
 * @param rows how many of its first rows are read; any after those may be left out
 */
record Demand(Usage usage, boolean ordered, long rows) {
  static final Demand EVERYTHING = new Demand(Usage.WHOLE, true);

  private Demand(Usage usage, boolean ordered) {
    this(usage, ordered, Stage.ALL_ROWS);
  }

  /** The fields of {@code node} that are used. */
  List<Integer> fields(RelNode node) {
    return usage.fields(node.getRowType().getFieldCount());
  }

  Demand and(Demand other) {
    return new Demand(usage.and(other.usage), ordered || other.ordered, Math.max(rows, other.rows));
  }

  /** What {@code node} must ask of one of its inputs to meet this demand. */
  Demand onInput(RelNode node, int input) {
    if (node instanceof Project project) {
      UsageCollector collector = new UsageCollector();
      expressions(project)
          .forEach((field, expression) -> collector.add(expression, usage.of(field)));
      return new Demand(collector.usage(), ordered, rows);
    } else if (node instanceof Filter filter) {
      return also(UsageCollector.of(List.of(filter.getCondition())));
    } else if (node instanceof Flatten flatten) {
      return also(Usage.ofFields(Map.of(flatten.field(), Usage.OUTLINE)));
    } else if (node instanceof GroupOrder order) {
      return new Demand(ordered ? usage.and(firstFields(order.keyCount())) : usage, false);
    } else if (node instanceof Sort sort) {
      // The sort is stable, so ties show the order of its input.
      List<Integer> keys = sort.getCollation().getKeys();
      return new Demand(
          usage.and(Usage.ofFields(keys)),
          true,
          keys.isEmpty() ? Sorts.rowsRead(sort, rows) : Stage.ALL_ROWS);
    } else if (node instanceof Aggregate aggregate) {
      return new Demand(Usage.ofFields(RelOptUtil.getAllFields(aggregate)), false);
    } else if (node instanceof CoGroup group) {
      Usage tuple =
          Usage.ofFields(Map.of(group.keyCount(), usage.of(group.keyCount() + input).only(null)));
      return new Demand(firstFields(group.keyCount()).and(tuple), true);
    } else if (node instanceof Windowed window) {
      Usage read =
          Usage.ofFields(window.fieldsRead().union(ImmutableBitSet.of(window.partitionKeys())));
      return new Demand(
          usage.slice(0, window.getInput().getRowType().getFieldCount()).and(read), true);
    } else if (node instanceof Pipe || node instanceof Recursion) {
      return EVERYTHING;
    } else if (node instanceof Join join) {
      return onSide(join, input);
    }
    return this;
  }

  /** The expressions of a projection that are used, by field. */
  Map<Integer, RexNode> expressions(Project project) {
    Map<Integer, RexNode> used = new LinkedHashMap<>();
    RexBuilder builder = project.getCluster().getRexBuilder();
    for (int field : fields(project)) {
      used.put(
          field, UsageCollector.prune(project.getProjects().get(field), usage.of(field), builder));
    }
    return used;
  }

  private Demand onSide(Join join, int side) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    Usage passedOn =
        usage.slice(
            0, join.getJoinType().projectsRight() ? join.getRowType().getFieldCount() : leftWidth);
    Usage ofSide =
        passedOn
            .and(UsageCollector.of(List.of(join.getCondition())))
            .slice(side * leftWidth, join.getInput(side).getRowType().getFieldCount());
    // Attaching a scalar, which is a left join with no condition, keeps the order of the rows.
    boolean attachesScalar =
        join.getJoinType() == JoinRelType.LEFT && join.getCondition().isAlwaysTrue();
    return new Demand(ofSide, ordered && attachesScalar && side == 0);
  }

  private Demand also(Usage more) {
    return new Demand(usage.and(more), ordered);
  }

  private static Usage firstFields(int count) {
    return Usage.ofFields(ImmutableBitSet.range(count));
  }
}
