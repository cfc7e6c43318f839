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

/** The steps that lead to the result of a script, for a picture of it. */
public final class DataflowGraph {
  /**
   * An alias.
   *
   * @param schema what DESCRIBE says of it
   * @param inputs the places in the list of the aliases that it reads
   */
  public record Node(String name, String schema, List<Integer> inputs) {}

  private final SessionState session;
  private final List<SourceStep> steps;
  private final List<SourceStep> aliases;

  public DataflowGraph(SessionState session, Source script) {
    this.session = session;
    this.steps = session.inTurn(() -> SubmissionPlanner.stepsOf(script, session));
    this.aliases = steps.stream().filter(context -> !context.nested()).toList();
  }

  public List<Node> nodes() {
    List<RelNode> plans = Lists.transform(aliases, SourceStep::plan);
    return aliases.stream()
        .map(
            context ->
                new Node(
                    context.name(),
                    context.schema(),
                    Lists.transform(context.reads(), plans::indexOf)))
        .toList();
  }

  /** What ILLUSTRATE shows for one node, after what it shows for those that the node reads. */
  public List<RowsResult.Part> illustrate(int node) {
    SourceStep chosen = aliases.get(node);
    ExplainRunner explainRunner =
        new ExplainRunner(new PlanRunner(session, session.closing(), warning -> {}), List.of());
    Predicate<SourceStep> wanted =
        context ->
            context.equals(chosen)
                || chosen.reads().contains(context.plan())
                || (context.nested() && context.name().startsWith(chosen.name() + "::"));
    return session.inTurn(() -> explainRunner.illustrate(steps, wanted).parts());
  }
}
