package dev.duroc.stage;

import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.GivenRows;
import dev.duroc.algebra.GroupOrder;
import dev.duroc.algebra.Pipe;
import dev.duroc.algebra.Plans;
import dev.duroc.algebra.Recursion;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.algebra.TextLayout;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.optimize.Optimizer;
import dev.duroc.optimize.Windowed;
import dev.duroc.optimize.join.Estimates;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Stage;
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
public final class Planner {

  private final Stages stages;
  private final Scans scans;
  private final Estimates estimates;
  private final List<RelNode> plans;
  private final SharedPlans sharedPlans;
  private final Recursions recursions = new Recursions();
  private final @Nullable Trace trace;

  /** Optimises plans, as their front ends wrote them, to work out what they share only once. */
  public Planner(List<RelNode> written, RunContext run) {
    this.trace = null;
    this.stages = new Stages(run, Runnable::run);
    this.scans = new Scans(run);
    this.estimates = new Estimates(this::bytesIfKnown);
    this.plans = Optimizer.optimize(written, estimates);
    this.sharedPlans = new SharedPlans(plans);
  }

  /** Starts on the plans of another planner from the beginning. */
  private Planner(Planner other, @Nullable Trace trace) {

    this.trace = trace;
    this.stages = new Stages(other.stages.run(), trace == null ? Runnable::run : trace::stage);
    this.scans = new Scans(other.stages.run());
    this.estimates = other.estimates;
    this.plans = other.plans;
    this.sharedPlans = new SharedPlans(plans);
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

  /** Starts the stage that sends a plan's rows as {@link PackedRows} reads them. */
  public Output rows(RelNode plan) {
    return new Output(plan(plan, Demand.EVERYTHING), Outputs.packed(plan), stages.run());
  }

  /** Starts the stage that sends a plan's rows as lines of text. */
  public Output text(RelNode plan, TextLayout layout) {
    return new Output(plan(plan, Demand.EVERYTHING), Outputs.text(plan, layout), stages.run());
  }

  /**
   * Gives {@code runner} the last stage of a plan, for it to run beside whatever writes the rows.
   *
   * @param layout that of the stage's text, or null if it is to send packed rows
   */
  public void handOver(
      RelNode plan, @Nullable TextLayout layout, Parting parting, Consumer<Stage> runner) {
    Flow rows = spread(plan(plan, Demand.EVERYTHING), plan, parting);
    try {
      runner.accept(
          rows.into(
              layout == null ? Outputs.packed(plan) : Outputs.text(plan, layout), Stage.ALL_ROWS));
    } finally {
      rows.inputs().forEach(stages.run()::release);
    }
  }

  private Flow spread(Flow rows, RelNode plan, Parting parting) {
    if (rows.branches().stream().mapToInt(branch -> branch.splits().size()).sum() <= 1) {
      return rows;
    }
    Packing packing = Packing.of(plan, Demand.EVERYTHING);
    return switch (parting) {
      case BY_TASK -> rows;
      case TOGETHER -> Stages.readTogether(stages.gather(rows, packing, Stage.ALL_ROWS), packing);
      case BY_LAST_FIELD ->
          isSortedByLastField(plan) ? rows : Sorts.byLastField(rows, plan, stages);
    };
  }

  private static boolean isSortedByLastField(RelNode plan) {
    return plan instanceof Sort sort
        && sort.getCollation().getKeys().equals(List.of(Plans.width(plan) - 1));
  }

  /** Forgets all that has been read and worked out, which nothing may be reading any more. */
  public Planner afresh() {
    stages.run().releaseAll();
    return new Planner(this, null);
  }

  /** The stages of a plan. They run only if they are to be {@code measured}. */
  public List<Trace.Leg> trace(RelNode plan, boolean measured) {
    Trace notes = new Trace(stages.run(), measured);
    Flow rows = new Planner(this, notes).plan(plan, Demand.EVERYTHING);
    notes.stage(
        () -> {
          try (Output output = new Output(rows, Outputs.packed(plan), stages.run())) {
            output.discard();
          }
        });
    return notes.legs();
  }

  Stages stages() {
    return stages;
  }

  Estimates estimates() {
    return estimates;
  }

  /** The flow of one input of a node, given the demand on the node itself. */
  Flow input(RelNode node, int input, Demand demand) {
    return plan(node.getInput(input), demand.onInput(node, input));
  }

  Flow plan(RelNode node, Demand demand) {
    return trace == null
        ? flowOf(node, demand)
        : trace.through(node, demand, () -> flowOf(node, demand));
  }

  private Flow flowOf(RelNode node, Demand demand) {
    if (trace != null && !trace.measures() && (node instanceof FileScan || node instanceof Pipe)) {
      node.getInputs().forEach(input -> plan(input, Demand.EVERYTHING));
      return Flow.EMPTY;
    } else if (node instanceof FileScan scan) {
      return scans.plan(scan, demand);
    } else if (node instanceof Values values) {
      return Constants.plan(values);
    } else if (node instanceof GivenRows given) {
      return Constants.plan(given, demand);
    } else if (node instanceof SharedPlan shared) {
      return sharedPlans.read(shared, this);
    } else if (node instanceof Project project) {
      return input(node, 0, demand).then(Steps.project(project, demand));
    } else if (node instanceof Filter filter) {
      return filter.getCondition().isAlwaysFalse()
          ? Flow.EMPTY
          : input(node, 0, demand).then(Steps.filter(filter));
    } else if (node instanceof Flatten flatten) {
      return Tokenizing.plan(flatten, demand, this)
          .orElseGet(() -> input(node, 0, demand).then(Steps.flatten(flatten, demand)));
    } else if (node instanceof Sifted sifted) {
      return input(node, 0, demand).then(sifted.step());
    } else if (node instanceof Union union && union.all) {
      return Flow.union(
          IntStream.range(0, union.getInputs().size())
              .mapToObj(i -> input(union, i, demand).then(Steps.widen(union, i)))
              .toList());
    } else if (node instanceof Aggregate aggregate) {
      return new Aggregation(aggregate).plan(input(node, 0, demand), stages);
    } else if (node instanceof Join join) {
      return HashJoin.plan(join, demand, this);
    } else if (node instanceof Sort sort) {
      return Sorts.plan(sort, demand, this);
    } else if (node instanceof GroupOrder order) {
      return Sorts.plan(order, demand, this);
    } else if (node instanceof CoGroup group) {
      return Grouping.plan(group, demand, this);
    } else if (node instanceof Windowed window) {
      return Windows.plan(window, demand, this);
    } else if (node instanceof Recursion recursion) {
      return recursions.plan(recursion, demand, this);
    } else if (node instanceof Recursion.Latest latest) {
      return recursions.read(latest, stages);
    } else if (node instanceof Pipe pipe) {
      return Pipes.plan(pipe, demand, this);
    }
    throw Diagnostic.unsupported(
            "a query that needs " + node.getRelTypeName().replace("Logical", ""))
        .toException();
  }
}
