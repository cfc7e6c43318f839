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
 * Implements ILLUSTRATE. Selects a few real rows from each file and runs every step on only those
 * rows, in the normal engine. Each step's rows are therefore its actual output for the rows shown
 * before it.
 */
public final class Illustrator {
  /**
   * How many rows of each file are sampled: initially, and again if that leaves a step without
   * rows.
   */
  private static final int INITIAL_SAMPLE_ROWS = 1_000;

  private static final int LARGER_SAMPLE_ROWS = 30_000;

  /**
   * The maximum number of rows shown for a step, since FLATTEN, CROSS or a series can turn a few
   * rows into any number.
   */
  private static final int MAX_ROWS_SHOWN = 50;

  /** The example rows of a step, {@code truncated} if there are too many to show. */
  public record StepExample(
      SourceStep step, List<String> columns, List<Tuple> rows, boolean truncated) {}

  private final Function<List<RelNode>, QueryExecution> engine;
  private final List<InputSample> samples = new ArrayList<>();
  private final PlanRewriter onSamples =
      new PlanRewriter(node -> node instanceof FileScan scan ? sampleOf(scan).substitute() : node);

  private Illustrator(Function<List<RelNode>, QueryExecution> engine) {
    this.engine = engine;
  }

  public static List<StepExample> illustrate(
      List<SourceStep> steps, Function<List<RelNode>, QueryExecution> engine) {
    return new Illustrator(engine).examplesOf(steps);
  }

  private List<StepExample> examplesOf(List<SourceStep> all) {
    Map<RelNode, String> sources = new HashMap<>();
    Set<List<Object>> shown = new HashSet<>();
    List<SourceStep> steps = new ArrayList<>();
    for (SourceStep step : all) {
      sources.putIfAbsent(step.plan(), step.name());
      if (shown.add(List.of(step.name(), onSamples.apply(step.plan())))) {
        steps.add(step);
      }
    }
    List<RelNode> plans = steps.stream().map(step -> onSamples.apply(step.plan())).toList();
    List<RelNode> goals =
        CoverageGoals.of(plans).stream().filter(Illustrator::hasNoSideEffects).toList();
    sampleInputs(INITIAL_SAMPLE_ROWS);
    if (!choose(goals, plans) && !samples.stream().allMatch(InputSample::isComplete)) {
      sampleInputs(LARGER_SAMPLE_ROWS);
      sampleMatchingRows(Util.last(steps).plan());
      choose(goals, plans);
    }
    FieldNamer names = new FieldNamer(scan -> sources.getOrDefault(scan, ""));
    List<List<Tuple>> rows = firstRows(plans, MAX_ROWS_SHOWN + 1);
    List<StepExample> examples = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      boolean truncated = rows.get(i).size() > MAX_ROWS_SHOWN;
      examples.add(
          new StepExample(
              steps.get(i),
              names.of(steps.get(i).plan()),
              truncated ? rows.get(i).subList(0, MAX_ROWS_SHOWN) : rows.get(i),
              truncated));
    }
    return examples;
  }

  /**
   * Whether a goal has no STREAM. An external command may have side effects, so it is not run
   * repeatedly.
   */
  private static boolean hasNoSideEffects(RelNode goal) {
    return PlanWalker.nodes(goal).stream().noneMatch(PigStream.class::isInstance);
  }

  /**
   * Selects rows that meet as many goals as possible, and returns whether each of the {@code steps}
   * then has a row.
   */
  private boolean choose(List<RelNode> goals, List<RelNode> steps) {
    samples.forEach(sample -> sample.chosen().clear());
    List<RelNode> missed = new ArrayList<>();
    ExampleRowSelector selector = new ExampleRowSelector(samples);
    try (QueryExecution execution =
        engine.apply(goals.stream().map(Illustrator::withoutFields).toList())) {
      for (int i = 0; i < goals.size(); i++) {
        List<RelNode> nodes = PlanWalker.nodes(goals.get(i));
        List<InputSample> reads =
            samples.stream().filter(it -> nodes.contains(it.substitute())).toList();
        if (!selector.meet(hasRows(execution, i), reads)) {
          missed.add(goals.get(i));
        }
      }
    }
    return Collections.disjoint(missed, steps);
  }

  /**
   * A copy of a goal that returns a constant and shares no nodes with other plans, so that it is
   * optimised as a whole and independently.
   */
  private static RelNode withoutFields(RelNode goal) {
    RelNode own =
        new PlanRewriter(
                node ->
                    node instanceof InMemoryScan rows ? new InMemoryScan(rows, rows::rows) : node)
            .apply(goal);
    return RelNodes.project(own, List.of(goal.getCluster().getRexBuilder().makeLiteral(true)));
  }

  /**
   * Tests whether a goal returns a row. An error counts as not meeting the goal; if the steps fail
   * too, their own run reports it.
   */
  private static BooleanSupplier hasRows(QueryExecution execution, int goal) {
    return () -> {
      try (ResultIterator rows = execution.reexecute(goal)) {
        return rows.hasNext();
      } catch (DurocException e) {
        if (e.diagnostic().code() == ErrorCode.CANCELLED) {
          throw e;
        }
        return false;
      }
    };
  }

  private void sampleInputs(int count) {
    List<List<Tuple>> rows = firstRows(Lists.transform(samples, InputSample::scan), count);
    for (int i = 0; i < samples.size(); i++) {
      samples.get(i).reset(rows.get(i), count);
    }
  }

  /**
   * Searches entire files for rows that pass the filters that the optimiser pushes down to their
   * scans.
   */
  private void sampleMatchingRows(RelNode plan) {
    List<RelNode> nodes;
    try (QueryExecution execution = engine.apply(List.of(plan))) {
      nodes = PlanWalker.nodes(execution.optimized(0));
    }
    for (RelNode node : nodes) {
      if (node instanceof Filter filter
          && (filter.getInput() instanceof SharedPlan shared ? shared.plan() : filter.getInput())
              instanceof FileScan scan) {
        RelNode matches = LogicalFilter.create(scan, filter.getCondition());
        sampleOf(scan).add(firstRows(List.of(matches), INITIAL_SAMPLE_ROWS).get(0));
      }
    }
  }

  private List<List<Tuple>> firstRows(List<RelNode> plans, int count) {
    List<List<Tuple>> all = new ArrayList<>();
    try (QueryExecution execution =
        engine.apply(plans.stream().map(plan -> RelNodes.limit(count, plan)).toList())) {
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
