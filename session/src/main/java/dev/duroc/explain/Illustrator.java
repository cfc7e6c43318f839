package dev.duroc.explain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.InMemoryScan;
import dev.duroc.algebra.PigStream;
import dev.duroc.algebra.PlanRewriter;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.engine.QueryExecution;
import dev.duroc.engine.ResultIterator;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.util.Util;

/**
 * ILLUSTRATE. It picks a few real rows of each file, and runs every step on just those, in the
 * engine that runs everything else. So each step's rows are truly what it makes of those before.
 */
public final class Illustrator {
  /** How many of each file's rows are looked through: at first, and if a step then has none. */
  private static final int FIRST_LOOK = 1_000;

  private static final int SECOND_LOOK = 30_000;

  /** FLATTEN, CROSS or a series can make any number of rows out of a few. */
  private static final int MOST_SHOWN = 50;

  /** The rows of a step, which are {@code cut} if it has too many to show. */
  public record Picture(SourceStep context, List<String> columns, List<Tuple> rows, boolean cut) {}

  private final Function<List<RelNode>, QueryExecution> engine;
  private final List<InputSample> samples = new ArrayList<>();
  private final PlanRewriter onSamples =
      new PlanRewriter(node -> node instanceof FileScan scan ? sampleOf(scan).standIn() : node);

  private Illustrator(Function<List<RelNode>, QueryExecution> engine) {
    this.engine = engine;
  }

  public static List<Picture> illustrate(
      List<SourceStep> steps, Function<List<RelNode>, QueryExecution> engine) {
    return new Illustrator(engine).picturesOf(steps);
  }

  private List<Picture> picturesOf(List<SourceStep> all) {
    Map<RelNode, String> sources = new HashMap<>();
    Set<List<Object>> shown = new HashSet<>();
    List<SourceStep> steps = new ArrayList<>();
    for (SourceStep context : all) {
      sources.putIfAbsent(context.plan(), context.name());
      if (shown.add(List.of(context.name(), onSamples.apply(context.plan())))) {
        steps.add(context);
      }
    }
    List<RelNode> plans = steps.stream().map(context -> onSamples.apply(context.plan())).toList();
    List<RelNode> goals = CoverageGoals.of(plans).stream().filter(Illustrator::isHarmless).toList();
    look(FIRST_LOOK);
    if (!choose(goals, plans) && !samples.stream().allMatch(InputSample::isWhole)) {
      look(SECOND_LOOK);
      lookForMatches(Util.last(steps).plan());
      choose(goals, plans);
    }
    FieldNamer names = new FieldNamer(scan -> sources.getOrDefault(scan, ""));
    List<List<Tuple>> rows = firstRows(plans, MOST_SHOWN + 1);
    List<Picture> pictures = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      boolean cut = rows.get(i).size() > MOST_SHOWN;
      pictures.add(
          new Picture(
              steps.get(i),
              names.of(steps.get(i).plan()),
              cut ? rows.get(i).subList(0, MOST_SHOWN) : rows.get(i),
              cut));
    }
    return pictures;
  }

  /** A command may do anything, so it is not run over and over. */
  private static boolean isHarmless(RelNode goal) {
    return PlanWalker.nodes(goal).stream().noneMatch(PigStream.class::isInstance);
  }

  /** Meets what goals it can, and says whether that gives all of the {@code steps} a row. */
  private boolean choose(List<RelNode> goals, List<RelNode> steps) {
    samples.forEach(sample -> sample.chosen().clear());
    List<RelNode> missed = new ArrayList<>();
    ExampleRowSelector choice = new ExampleRowSelector(samples);
    try (QueryExecution execution =
        engine.apply(goals.stream().map(Illustrator::withoutFields).toList())) {
      for (int i = 0; i < goals.size(); i++) {
        List<RelNode> nodes = PlanWalker.nodes(goals.get(i));
        List<InputSample> reads =
            samples.stream().filter(it -> nodes.contains(it.standIn())).toList();
        if (!choice.meet(hasRows(execution, i), reads)) {
          missed.add(goals.get(i));
        }
      }
    }
    return Collections.disjoint(missed, steps);
  }

  /** A copy that shares nothing with other plans, so that it is optimised whole and on its own. */
  private static RelNode withoutFields(RelNode goal) {
    RelNode own =
        new PlanRewriter(
                node ->
                    node instanceof InMemoryScan rows ? new InMemoryScan(rows, rows::rows) : node)
            .apply(goal);
    return RelNodes.project(own, List.of(goal.getCluster().getRexBuilder().makeLiteral(true)));
  }

  /** Rows on which a goal fails do not meet it. If the steps fail too, their own run says why. */
  private static BooleanSupplier hasRows(QueryExecution execution, int goal) {
    return () -> {
      try (ResultIterator rows = execution.rowsAfresh(goal)) {
        return rows.hasNext();
      } catch (DurocException e) {
        if (e.diagnostic().code() == ErrorCode.CANCELLED) {
          throw e;
        }
        return false;
      }
    };
  }

  private void look(int count) {
    List<List<Tuple>> rows = firstRows(Lists.transform(samples, InputSample::scan), count);
    for (int i = 0; i < samples.size(); i++) {
      samples.get(i).start(rows.get(i), count);
    }
  }

  /**
   * Searches whole files for rows that pass the filters that the optimiser puts straight on them.
   */
  private void lookForMatches(RelNode plan) {
    List<RelNode> nodes;
    try (QueryExecution execution = engine.apply(List.of(plan))) {
      nodes = PlanWalker.nodes(execution.optimized(0));
    }
    for (RelNode node : nodes) {
      if (node instanceof Filter filter
          && (filter.getInput() instanceof SharedPlan shared ? shared.plan() : filter.getInput())
              instanceof FileScan scan) {
        RelNode matches = LogicalFilter.create(scan, filter.getCondition());
        sampleOf(scan).add(firstRows(List.of(matches), FIRST_LOOK).get(0));
      }
    }
  }

  private List<List<Tuple>> firstRows(List<RelNode> plans, int count) {
    List<List<Tuple>> all = new ArrayList<>();
    try (QueryExecution execution =
        engine.apply(plans.stream().map(plan -> RelNodes.first(count, plan)).toList())) {
      for (int i = 0; i < plans.size(); i++) {
        all.add(ImmutableList.copyOf(Iterators.transform(execution.rows(i), Tuple::new)));
      }
    }
    return all;
  }

  private InputSample sampleOf(FileScan scan) {
    for (InputSample sample : samples) {
      if (sample.scan().deepEquals(scan)) {
        return sample;
      }
    }
    samples.add(new InputSample(scan));
    return Util.last(samples);
  }
}
