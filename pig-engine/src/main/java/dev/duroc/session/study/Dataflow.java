package dev.duroc.session.study;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Source;
import dev.duroc.explain.Step;
import dev.duroc.session.result.Table;
import dev.duroc.session.run.Insights;
import dev.duroc.session.run.Runner;
import dev.duroc.session.run.SessionState;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;

/** The steps that lead to the result of a script, for a picture of it. */
public final class Dataflow {
  /**
   * An alias.
   *
   * @param schema what DESCRIBE says of it
   * @param inputs the places in the list of the aliases that it reads
   */
  public record Node(String name, String schema, List<Integer> inputs) {}

  private final SessionState session;
  private final List<Step> steps;
  private final List<Step> aliases;

  public Dataflow(SessionState session, Source script) {
    this.session = session;
    this.steps = session.inTurn(() -> Submissions.stepsOf(script, session));
    this.aliases = steps.stream().filter(step -> !step.nested()).toList();
  }

  public List<Node> nodes() {
    List<RelNode> plans = Lists.transform(aliases, Step::plan);
    return aliases.stream()
        .map(
            step ->
                new Node(step.name(), step.schema(), Lists.transform(step.reads(), plans::indexOf)))
        .toList();
  }

  /** What ILLUSTRATE shows for one node, after what it shows for those that the node reads. */
  public List<Table.Part> illustrate(int node) {
    Step chosen = aliases.get(node);
    Insights insights =
        new Insights(new Runner(session, session.closing(), warning -> {}), List.of());
    Predicate<Step> wanted =
        step ->
            step.equals(chosen)
                || chosen.reads().contains(step.plan())
                || (step.nested() && step.name().startsWith(chosen.name() + "::"));
    return session.inTurn(() -> insights.illustrate(steps, wanted).parts());
  }
}
