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
import dev.duroc.optimize.OrderedAggregate;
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

/**
 * Optimises and executes plans. It runs every stage of a plan but the last, which it starts for the
 * caller to read.
 */
public final class PlanExecutor {

  private final StageRunner stages;
  private final FileScanPlanner scans;
  private final CardinalityEstimator estimator;
  private final List<RelNode> plans;
  private final SharedPlanMaterializer sharedPlans;
  private final RecursiveUnionPlanner recursiveUnionPlanner = new RecursiveUnionPlanner();
  private final @Nullable ExecutionTrace trace;

  /**
   * Optimises plans from the front ends together, so that shared subplans are computed only once.
   */
  public PlanExecutor(List<RelNode> originalPlans, ExecutionContext context) {
    this.trace = null;
    this.stages = new StageRunner(context, Runnable::run);
    this.scans = new FileScanPlanner(context);
    this.estimator = new CardinalityEstimator(this::sizeIfKnown);
    this.plans = Optimizer.optimize(originalPlans, estimator);
    this.sharedPlans = new SharedPlanMaterializer(plans);
  }

  /** Creates an executor that runs the optimised plans of {@code other} from the beginning. */
  private PlanExecutor(PlanExecutor other, @Nullable ExecutionTrace trace) {

    this.trace = trace;
    this.stages = new StageRunner(other.stages.run(), trace == null ? Runnable::run : trace::stage);
    this.scans = new FileScanPlanner(other.stages.run());
    this.estimator = other.estimator;
    this.plans = other.plans;
    this.sharedPlans = new SharedPlanMaterializer(plans);
  }

  /**
   * Returns a scan's size, unless its files cannot be read. The error then fails only the plans
   * that read those files, when they run.
   */
  private CardinalityEstimator.ScanSize sizeIfKnown(FileScan scan) {
    try {
      return scans.size(scan);
    } catch (DurocException e) {
      return CardinalityEstimator.ScanSize.UNKNOWN;
    }
  }

  /** The optimised plans. */
  public List<RelNode> plans() {
    return plans;
  }

  /**
   * Starts the stage that sends a plan's rows, in the format that {@link
   * dev.duroc.stage.pipeline.PackedRowIterator} reads.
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
   * Passes the last stage of a plan to {@code runner}, which runs it in the same place as the code
   * that writes its rows.
   *
   * @param layout the format of the stage's text, or null if it is to send packed rows
   */
  public void delegateFinalStage(
      RelNode plan,
      @Nullable TextOutputFormat layout,
      OutputPartitioning partitioning,
      Consumer<Stage> runner) {
    PipelineBuilder rows =
        distribute(plan(plan, RequiredProperties.EVERYTHING), plan, partitioning);
    try {
      runner.accept(
          rows.into(
              layout == null ? OutputSinks.packed(plan) : OutputSinks.text(plan, layout),
              Stage.ALL_ROWS));
    } finally {
      rows.inputs().forEach(stages.run()::release);
    }
  }

  private PipelineBuilder distribute(
      PipelineBuilder rows, RelNode plan, OutputPartitioning partitioning) {
    if (rows.branches().stream().mapToInt(branch -> branch.splits().size()).sum() <= 1) {
      return rows;
    }
    RowPacker packer = RowPacker.of(plan, RequiredProperties.EVERYTHING);
    return switch (partitioning) {
      case BY_TASK -> rows;
      case SINGLE -> StageRunner.readInOneTask(stages.gather(rows, packer, Stage.ALL_ROWS), packer);
      case BY_LAST_FIELD ->
          isSortedByLastField(plan) ? rows : SortPlanner.byLastField(rows, plan, stages);
    };
  }

  private static boolean isSortedByLastField(RelNode plan) {
    return plan instanceof Sort sort
        && sort.getCollation().getKeys().equals(List.of(RelNodes.width(plan) - 1));
  }

  /**
   * Releases all intermediate results, and returns a new executor for the same plans. Nothing may
   * still be reading those results.
   */
  public PlanExecutor restart() {
    stages.run().releaseAll();
    return new PlanExecutor(this, null);
  }

  /** Returns the stages of a plan. They are executed only if {@code measured} is true. */
  public List<ExecutionTrace.StageTrace> trace(RelNode plan, boolean measured) {
    ExecutionTrace tracer = new ExecutionTrace(stages.run(), measured);
    PipelineBuilder rows = new PlanExecutor(this, tracer).plan(plan, RequiredProperties.EVERYTHING);
    tracer.stage(
        () -> {
          try (StageOutput output = new StageOutput(rows, OutputSinks.packed(plan), stages.run())) {
            output.discard();
          }
        });
    return tracer.stages();
  }

  StageRunner stages() {
    return stages;
  }

  CardinalityEstimator estimator() {
    return estimator;
  }

  /** Plans one input of a node, given the properties required of the node itself. */
  PipelineBuilder input(RelNode node, int input, RequiredProperties required) {
    return plan(node.getInput(input), required.onInput(node, input));
  }

  PipelineBuilder plan(RelNode node, RequiredProperties required) {
    return trace == null
        ? pipelineOf(node, required)
        : trace.traceNode(node, required, () -> pipelineOf(node, required));
  }

  private PipelineBuilder pipelineOf(RelNode node, RequiredProperties required) {
    if (trace != null
        && !trace.measures()
        && (node instanceof FileScan || node instanceof PigStream)) {
      node.getInputs().forEach(input -> plan(input, RequiredProperties.EVERYTHING));
      return PipelineBuilder.EMPTY;
    } else if (recursiveUnionPlanner.handles(node)) {
      return recursiveUnionPlanner.planInStep(node, required);
    } else if (node instanceof FileScan scan) {
      return scans.plan(scan, required);
    } else if (node instanceof Values values) {
      return ValuesPlanner.plan(values);
    } else if (node instanceof InMemoryScan inMemory) {
      return ValuesPlanner.plan(inMemory, required);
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
      return runtimeFilter.plan(required, this);
    } else if (node instanceof Union union && union.all) {
      return PipelineBuilder.union(
          IntStream.range(0, union.getInputs().size())
              .mapToObj(i -> input(union, i, required).then(RowOperators.widen(union, i)))
              .toList());
    } else if (node instanceof Aggregate aggregate && OrderedAggregate.collectsBags(aggregate)) {
      return SortAggregatePlanner.plan(aggregate, input(node, 0, required), stages);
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
    } else if (node instanceof PigStream stream) {
      return StreamPlanner.plan(stream, required, this);
    }
    throw Diagnostic.unsupported(
            "a query that needs " + node.getRelTypeName().replace("Logical", ""))
        .toException();
  }
}
