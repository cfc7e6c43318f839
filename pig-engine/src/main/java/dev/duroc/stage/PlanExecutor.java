package dev.duroc.stage;

import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.InMemoryScan;
import dev.duroc.algebra.PigStream;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.algebra.TextOutputFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.optimize.Optimizer;
import dev.duroc.optimize.WindowNode;
import dev.duroc.optimize.join.CardinalityEstimator;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Stage;
import dev.duroc.stage.pipeline.OutputSinks;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.stage.scan.FileScanPlanner;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.jspecify.annotations.Nullable;

/** Runs all but the last stage of optimised plans, and starts that stage for its caller to read. */
public final class PlanExecutor {

  private final StageRunner stages;
  private final FileScanPlanner scans;
  private final CardinalityEstimator estimator;
  private final List<RelNode> plans;
  private final SharedPlanMaterializer sharedPlans;
  private final RecursiveUnionPlanner recursiveUnionPlanner = new RecursiveUnionPlanner();
  private final @Nullable ExecutionTrace trace;

  /** Optimises plans, as their front ends wrote them, to work out what they share only once. */
  public PlanExecutor(List<RelNode> written, ExecutionContext run) {
    this.trace = null;
    this.stages = new StageRunner(run, Runnable::run);
    this.scans = new FileScanPlanner(run);
    this.estimator = new CardinalityEstimator(this::bytesIfKnown);
    this.plans = Optimizer.optimize(written, estimator);
    this.sharedPlans = new SharedPlanMaterializer(plans);
  }

  /** Starts on the plans of another planner from the beginning. */
  private PlanExecutor(PlanExecutor other, @Nullable ExecutionTrace trace) {

    this.trace = trace;
    this.stages = new StageRunner(other.stages.run(), trace == null ? Runnable::run : trace::stage);
    this.scans = new FileScanPlanner(other.stages.run());
    this.estimator = other.estimator;
    this.plans = other.plans;
    this.sharedPlans = new SharedPlanMaterializer(plans);
  }

  /** A file that cannot be read fails the plans that read it when they run, and no others. */
  private long bytesIfKnown(FileScan scan) {
    try {
      return scans.bytes(scan);
    } catch (DurocException e) {
      return 0;
    }
  }

  /** The optimised plans. */
  public List<RelNode> plans() {
    return plans;
  }

  /**
   * Starts the stage that sends a plan's rows as {@link dev.duroc.stage.pipeline.PackedRowIterator}
   * reads them.
   */
  public StageOutput rows(RelNode plan) {
    return new StageOutput(
        plan(plan, RequiredProperties.EVERYTHING), OutputSinks.packed(plan), stages.run());
  }

  /** Starts the stage that sends a plan's rows as lines of text. */
  public StageOutput text(RelNode plan, TextOutputFormat layout) {
    return new StageOutput(
        plan(plan, RequiredProperties.EVERYTHING), OutputSinks.text(plan, layout), stages.run());
  }

  /**
   * Gives {@code runner} the last stage of a plan, for it to run beside whatever writes the rows.
   *
   * @param layout that of the stage's text, or null if it is to send packed rows
   */
  public void handOver(
      RelNode plan,
      @Nullable TextOutputFormat layout,
      OutputPartitioning partitioning,
      Consumer<Stage> runner) {
    PipelineBuilder rows = spread(plan(plan, RequiredProperties.EVERYTHING), plan, partitioning);
    try {
      runner.accept(
          rows.into(
              layout == null ? OutputSinks.packed(plan) : OutputSinks.text(plan, layout),
              Stage.ALL_ROWS));
    } finally {
      rows.inputs().forEach(stages.run()::release);
    }
  }

  private PipelineBuilder spread(
      PipelineBuilder rows, RelNode plan, OutputPartitioning partitioning) {
    if (rows.branches().stream().mapToInt(branch -> branch.splits().size()).sum() <= 1) {
      return rows;
    }
    RowPacker packer = RowPacker.of(plan, RequiredProperties.EVERYTHING);
    return switch (partitioning) {
      case BY_TASK -> rows;
      case TOGETHER ->
          StageRunner.readTogether(stages.gather(rows, packer, Stage.ALL_ROWS), packer);
      case BY_LAST_FIELD ->
          isSortedByLastField(plan) ? rows : SortPlanner.byLastField(rows, plan, stages);
    };
  }

  private static boolean isSortedByLastField(RelNode plan) {
    return plan instanceof Sort sort
        && sort.getCollation().getKeys().equals(List.of(RelNodes.width(plan) - 1));
  }

  /** Forgets all that has been read and worked out, which nothing may be reading any more. */
  public PlanExecutor afresh() {
    stages.run().releaseAll();
    return new PlanExecutor(this, null);
  }

  /** The stages of a plan. They run only if they are to be {@code measured}. */
  public List<ExecutionTrace.Leg> trace(RelNode plan, boolean measured) {
    ExecutionTrace notes = new ExecutionTrace(stages.run(), measured);
    PipelineBuilder rows = new PlanExecutor(this, notes).plan(plan, RequiredProperties.EVERYTHING);
    notes.stage(
        () -> {
          try (StageOutput output = new StageOutput(rows, OutputSinks.packed(plan), stages.run())) {
            output.discard();
          }
        });
    return notes.legs();
  }

  StageRunner stages() {
    return stages;
  }

  CardinalityEstimator estimator() {
    return estimator;
  }

  /** The flow of one input of a node, given the demand on the node itself. */
  PipelineBuilder input(RelNode node, int input, RequiredProperties required) {
    return plan(node.getInput(input), required.onInput(node, input));
  }

  PipelineBuilder plan(RelNode node, RequiredProperties required) {
    return trace == null
        ? flowOf(node, required)
        : trace.through(node, required, () -> flowOf(node, required));
  }

  private PipelineBuilder flowOf(RelNode node, RequiredProperties required) {
    if (trace != null
        && !trace.measures()
        && (node instanceof FileScan || node instanceof PigStream)) {
      node.getInputs().forEach(input -> plan(input, RequiredProperties.EVERYTHING));
      return PipelineBuilder.EMPTY;
    } else if (node instanceof FileScan scan) {
      return scans.plan(scan, required);
    } else if (node instanceof Values values) {
      return ValuesPlanner.plan(values);
    } else if (node instanceof InMemoryScan given) {
      return ValuesPlanner.plan(given, required);
    } else if (node instanceof SharedPlan shared) {
      return sharedPlans.read(shared, this);
    } else if (node instanceof Project project) {
      return input(node, 0, required).then(RowOperators.project(project, required));
    } else if (node instanceof Filter filter) {
      return filter.getCondition().isAlwaysFalse()
          ? PipelineBuilder.EMPTY
          : input(node, 0, required).then(RowOperators.filter(filter));
    } else if (node instanceof Flatten flatten) {
      return TokenizePlanner.plan(flatten, required, this)
          .orElseGet(() -> input(node, 0, required).then(RowOperators.flatten(flatten, required)));
    } else if (node instanceof RuntimeFilter runtimeFilter) {
      return input(node, 0, required).then(runtimeFilter.step());
    } else if (node instanceof Union union && union.all) {
      return PipelineBuilder.union(
          IntStream.range(0, union.getInputs().size())
              .mapToObj(i -> input(union, i, required).then(RowOperators.widen(union, i)))
              .toList());
    } else if (node instanceof Aggregate aggregate) {
      return new HashAggregatePlanner(aggregate).plan(input(node, 0, required), stages);
    } else if (node instanceof Join join) {
      return HashJoinPlanner.plan(join, required, this);
    } else if (node instanceof Sort sort) {
      return SortPlanner.plan(sort, required, this);
    } else if (node instanceof GroupKeySort order) {
      return SortPlanner.plan(order, required, this);
    } else if (node instanceof CoGroup group) {
      return CoGroupPlanner.plan(group, required, this);
    } else if (node instanceof WindowNode window) {
      return WindowPlanner.plan(window, required, this);
    } else if (node instanceof RecursiveUnion recursion) {
      return recursiveUnionPlanner.plan(recursion, required, this);
    } else if (node instanceof RecursiveUnion.Latest latest) {
      return recursiveUnionPlanner.read(latest, stages);
    } else if (node instanceof PigStream stream) {
      return StreamPlanner.plan(stream, required, this);
    }
    throw Diagnostic.unsupported(
            "a query that needs " + node.getRelTypeName().replace("Logical", ""))
        .toException();
  }
}
