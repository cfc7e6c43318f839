package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.recursion.WorkingTableQueue;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@link RecursiveUnion}: runs its seed, and then its step until that adds no row.
 *
 * <p>Most steps pass the working table through one pipeline. They are compiled once, and a single
 * task runs all their iterations in a {@link RecursionLoop}. Any other step, and an iteration that
 * is large enough to run in parallel, is planned and run like a query. A join with an input that no
 * iteration changes searches an index of it, which is built once.
 */
final class RecursiveUnionPlanner {
  /** An iteration with fewer rows gains less from running in parallel than it costs to plan. */
  private static final int MIN_PARALLEL_ROWS = 1 << 16;

  /**
   * An iteration that runs in parallel rebuilds its hash tables, so it must have at least this
   * share of the rows so far. Their number is then logarithmic.
   */
  private static final double MIN_PARALLEL_SHARE = 0.25;

  /** The recursive queries whose steps are being planned, the innermost first. */
  private final Deque<Recursion> running = new ArrayDeque<>();

  PipelineBuilder plan(RecursiveUnion union, RequiredProperties required, PlanExecutor executor) {
    Recursion recursion = new Recursion(union, executor);
    RelNode seed = union.distinct() ? distinct(union.seed()) : union.seed();
    recursion.append(seed);
    running.push(recursion);
    try {
      recursion.iterate(required.rows());
    } finally {
      running.pop();
      recursion.indexes.values().forEach(executor.stages().run()::release);
    }
    return executor.stages().readInOrder(recursion.all, 0, recursion.packer);
  }

  /** Whether a node is planned in a special way because it is in the step of a recursive query. */
  boolean handles(RelNode node) {
    return !running.isEmpty()
        && (node instanceof RecursiveUnion.WorkingTable || running.element().handles(node));
  }

  PipelineBuilder planInStep(RelNode node, RequiredProperties required) {
    if (node instanceof RecursiveUnion.WorkingTable table) {
      return running.stream()
          .filter(it -> it.isWorkingTable(table))
          .findFirst()
          .orElseThrow()
          .read(table);
    }
    return running.element().planInStep(node, required);
  }

  private static RelNode distinct(RelNode rows) {
    return LogicalAggregate.create(
        rows, List.of(), ImmutableBitSet.range(RelNodes.width(rows)), null, List.of());
  }

  /** One execution of a recursive query. */
  private static final class Recursion {
    private final RecursiveUnion union;
    private final PlanExecutor executor;
    private final StageRunner stages;
    private final RowPacker packer;
    private final PartitionedExchange all;

    /**
     * The index of each input that no iteration changes, by that input and its join's condition.
     */
    private final Map<List<Object>, SortedExchange> indexes = new HashMap<>();

    // The segment of `all` at which the latest iteration starts, and the sizes of the last two.
    private int latestFrom;
    private long latestRows;
    private long previousRows;

    private @Nullable RecursionLoop loop;

    Recursion(RecursiveUnion union, PlanExecutor executor) {
      this.union = union;
      this.executor = executor;
      this.stages = executor.stages();
      this.packer = RowPacker.of(union, RequiredProperties.EVERYTHING);
      this.all = stages.newPartitions(false);
    }

    void iterate(long rowsWanted) {
      boolean pipelined = isPipeline(union.step());
      RelNode step = union.distinct() ? withoutSeenRows(union.step()) : union.step();
      for (int iteration = 1; all.rows() < rowsWanted; iteration++) {
        if (pipelined && !isWorthParallel() && !mayOutgrowOneMachine()) {
          long wanted = rowsWanted - (all.rows() - latestRows);
          loop =
              new RecursionLoop(
                  union, new WorkingTableQueue.State(union.nameSpan(), iteration, wanted), all);
          stages.run(executor.plan(union.step(), RequiredProperties.EVERYTHING), loop.sink());
          return;
        }
        WorkingTableQueue.checkIteration(iteration, union.nameSpan());
        append(step);
        if (latestRows == 0) {
          return;
        }
      }
    }

    /** Runs one iteration. */
    void append(RelNode plan) {
      int segments = all.segmentSizes().size();
      long rows = all.rows();
      stages.append(
          executor.plan(plan, RequiredProperties.EVERYTHING), packer, Stage.ALL_ROWS, all);
      latestFrom = segments;
      previousRows = latestRows;
      latestRows = all.rows() - rows;
    }

    private boolean isWorthParallel() {
      return latestRows >= Math.max(MIN_PARALLEL_ROWS, MIN_PARALLEL_SHARE * all.rows());
    }

    /** A cluster is given every iteration until they stop growing geometrically. */
    private boolean mayOutgrowOneMachine() {
      return stages.run().workers().areRemote()
          && latestRows > previousRows
          && latestRows >= MIN_PARALLEL_SHARE * all.rows();
    }

    PipelineBuilder read(RecursiveUnion.WorkingTable table) {
      return loop != null
          ? loop.source(latestFrom, latestRows)
          : stages
              .readInOrder(all, table.allIterations() ? 0 : latestFrom, packer)
              .retainingInputs();
    }

    boolean handles(RelNode node) {
      return node instanceof Join join
          ? invariantSide(join) >= 0 && !isWorthParallel()
          : loop != null && node instanceof Aggregate && varies(node);
    }

    PipelineBuilder planInStep(RelNode node, RequiredProperties required) {
      if (!(node instanceof Join join)) {
        return executor
            .input(node, 0, required)
            .then(requireNonNull(loop).distinctInIteration((Aggregate) node));
      }
      int side = invariantSide(join);
      IndexJoinPlanner planner = new IndexJoinPlanner(join, required, side);
      List<Object> key =
          List.of(join.getInput(side), join.getCondition(), required.onInput(join, side).fields());
      SortedExchange index = indexes.get(key);
      if (index == null) {
        index = planner.index(executor.input(join, side, required), stages);
        indexes.put(key, index);
      }
      return executor.input(join, 1 - side, required).then(planner.search(index));
    }

    /** Whether the rows of the working table flow through a plan one by one. */
    private boolean isPipeline(RelNode node) {
      if (node instanceof Join join) {
        int side = invariantSide(join);
        return side >= 0 && isPipeline(join.getInput(1 - side));
      }
      boolean streams =
          node instanceof Project
              || node instanceof Filter
              || node instanceof Flatten
              || (node instanceof Aggregate aggregate
                  && aggregate.getAggCallList().isEmpty()
                  && aggregate.getGroupCount() > 0);
      return streams ? isPipeline(node.getInput(0)) : isWorkingTable(node);
    }

    /**
     * Returns the input of a join that no iteration changes and whose unmatched rows are not
     * needed, or -1.
     */
    private int invariantSide(Join join) {
      JoinRelType type = join.getJoinType();
      boolean leftVaries = varies(join.getLeft());
      if (leftVaries == varies(join.getRight())
          || hasRuntimeFilter(join.getInput(leftVaries ? 1 : 0))) {
        return -1;
      } else if (leftVaries) {
        return type.generatesNullsOnLeft() ? -1 : 1;
      }
      return type == JoinRelType.INNER || type == JoinRelType.RIGHT ? 0 : -1;
    }

    private boolean varies(RelNode node) {
      return isWorkingTable(node) || node.getInputs().stream().anyMatch(this::varies);
    }

    /** Such a filter holds the keys of just one iteration. */
    private static boolean hasRuntimeFilter(RelNode node) {
      return node instanceof RuntimeFilter
          || node.getInputs().stream().anyMatch(Recursion::hasRuntimeFilter);
    }

    private boolean isWorkingTable(RelNode node) {
      return node instanceof RecursiveUnion.WorkingTable table
          && table.nameSpan().equals(union.nameSpan());
    }

    /** Returns the distinct rows of a step that no earlier iteration has produced. */
    private RelNode withoutSeenRows(RelNode step) {
      RelBuilder builder = PlanFactories.newBuilder(union.getCluster());
      builder.push(distinct(step));
      builder.push(
          new RecursiveUnion.WorkingTable(
              union.getCluster(), union.getRowType(), union.nameSpan(), true));
      List<RexNode> same =
          IntStream.range(0, RelNodes.width(step))
              .mapToObj(
                  i ->
                      builder.call(
                          SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                          builder.field(2, 0, i),
                          builder.field(2, 1, i)))
              .toList();
      return builder.antiJoin(same).build();
    }
  }
}
