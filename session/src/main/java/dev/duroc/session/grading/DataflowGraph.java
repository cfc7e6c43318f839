package dev.duroc.session.grading;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Source;
import dev.duroc.explain.SourceStep;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.run.ExplainRunner;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;

/** The graph of the steps that produce a script's result, for visualisation. */
public final class DataflowGraph {
  /**
   * The node for one alias.
   *
   * @param schema the alias's schema, as DESCRIBE shows it
   * @param inputs the indexes of the nodes that it reads
   */
  public record Node(String name, String schema, List<Integer> inputs) {}

  private final SessionState session;
  private final List<SourceStep> steps;
  private final List<SourceStep> aliases;

  public DataflowGraph(SessionState session, Source script) {
    this.session = session;
    this.steps = session.withLock(() -> SubmissionPlanner.stepsOf(script, session));
    this.aliases = steps.stream().filter(step -> !step.nested()).toList();
  }

  public List<Node> nodes() {
    List<RelNode> plans = Lists.transform(aliases, SourceStep::plan);
    return aliases.stream()
        .map(
            step ->
                new Node(step.name(), step.schema(), Lists.transform(step.reads(), plans::indexOf)))
        .toList();
  }

  /** The ILLUSTRATE output for one node, preceded by that of its inputs. */
  public List<RowsResult.Part> illustrate(int node) {
    SourceStep chosen = aliases.get(node);
    ExplainRunner explainRunner =
        new ExplainRunner(new PlanRunner(session, session.closeToken(), warning -> {}));
    Predicate<SourceStep> wanted =
        step ->
            step.equals(chosen)
                || chosen.reads().contains(step.plan())
                || (step.nested() && step.name().startsWith(chosen.name() + "::"));
    return session.withLock(() -> explainRunner.illustrate(steps, wanted).parts());
  }
}
