package dev.duroc.explain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Pipe;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.engine.Rows;
import dev.duroc.engine.Run;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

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

  /** Starts plans, and ends their run once the reader is done with it. */
  public interface Runs {
    void with(List<RelNode> plans, Consumer<Run> reader);
  }

  /** The rows of a step, which are {@code cut} if it has too many to show. */
  public record Picture(Step step, List<String> columns, List<Tuple> rows, boolean cut) {}

  private final Runs runs;
  private final List<Sample> samples = new ArrayList<>();
  private final Map<RelNode, RelNode> sampled = new HashMap<>();

  private Illustrator(Runs runs) {
    this.runs = runs;
  }

  public static List<Picture> illustrate(List<Step> steps, Runs runs) {
    return new Illustrator(runs).picturesOf(steps);
  }

  private List<Picture> picturesOf(List<Step> all) {
    Map<RelNode, String> sources = new HashMap<>();
    Set<List<Object>> shown = new HashSet<>();
    List<Step> steps = new ArrayList<>();
    for (Step step : all) {
      sources.putIfAbsent(step.plan(), step.name());
      if (shown.add(List.of(step.name(), onSamples(step.plan())))) {
        steps.add(step);
      }
    }
    List<RelNode> plans = steps.stream().map(step -> onSamples(step.plan())).toList();
    List<RelNode> goals = Goals.of(plans).stream().filter(Illustrator::isHarmless).toList();
    look(FIRST_LOOK);
    if (!choose(goals, plans) && !samples.stream().allMatch(Sample::isWhole)) {
      look(SECOND_LOOK);
      lookForMatches(Util.last(steps).plan());
      choose(goals, plans);
    }
    FieldNames names = new FieldNames(scan -> sources.getOrDefault(scan, ""));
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
    return Subplans.nodes(goal).stream().noneMatch(Pipe.class::isInstance);
  }

  /** Meets what goals it can, and says whether that gives all of the {@code steps} a row. */
  private boolean choose(List<RelNode> goals, List<RelNode> steps) {
    samples.forEach(sample -> sample.chosen().clear());
    List<RelNode> missed = new ArrayList<>();
    RowChoice choice = new RowChoice(samples);
    runs.with(
        List.of(),
        run -> {
          for (RelNode goal : goals) {
            List<RelNode> nodes = Subplans.nodes(goal);
            List<Sample> reads =
                samples.stream().filter(it -> nodes.contains(it.standIn())).toList();
            if (!choice.meet(trial(run.trial(goal)), reads)) {
              missed.add(goal);
            }
          }
        });
    return Collections.disjoint(missed, steps);
  }

  /** Rows on which a goal fails do not meet it. If the steps fail too, their own run says why. */
  private static BooleanSupplier trial(BooleanSupplier hasRows) {
    return () -> {
      try {
        return hasRows.getAsBoolean();
      } catch (DurocException e) {
        if (e.diagnostic().code() == ErrorCode.CANCELLED) {
          throw e;
        }
        return false;
      }
    };
  }

  private void look(int count) {
    List<List<Tuple>> rows = firstRows(Lists.transform(samples, Sample::scan), count);
    for (int i = 0; i < samples.size(); i++) {
      samples.get(i).start(rows.get(i), count);
    }
  }

  /**
   * Searches whole files for rows that pass the filters that the optimiser puts straight on them.
   */
  private void lookForMatches(RelNode plan) {
    List<RelNode> nodes = new ArrayList<>();
    runs.with(List.of(plan), run -> nodes.addAll(Subplans.nodes(run.optimized(0))));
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
    runs.with(
        plans.stream().map(plan -> first(count, plan)).toList(),
        run -> {
          for (int i = 0; i < plans.size(); i++) {
            try (Rows rows = run.rows(i)) {
              all.add(ImmutableList.copyOf(Iterators.transform(rows, Tuple::new)));
            }
          }
        });
    return all;
  }

  private static RelNode first(int count, RelNode plan) {
    RexNode limit = plan.getCluster().getRexBuilder().makeExactLiteral(BigDecimal.valueOf(count));
    return LogicalSort.create(plan, RelCollations.EMPTY, null, limit);
  }

  /** The same plan with a stand-in for each file. What had several readers still has. */
  private RelNode onSamples(RelNode plan) {
    RelNode result = sampled.get(plan);
    if (result == null) {
      result =
          plan instanceof FileScan scan
              ? sampleOf(scan).standIn()
              : plan.getInputs().isEmpty()
                  ? plan
                  : plan.copy(
                          plan.getTraitSet(),
                          plan.getInputs().stream().map(this::onSamples).toList())
                      .accept(RexTrees.replacing(this::onSamples));
      sampled.put(plan, result);
    }
    return result;
  }

  private @Nullable RexNode onSamples(RexNode expression) {
    Subquery subquery = Subquery.of(expression);
    if (subquery == null) {
      return null;
    }
    return subquery
        .plan()
        .getCluster()
        .getRexBuilder()
        .makeCall(
            expression.getType(),
            new Subquery(subquery.form(), subquery.comparison(), onSamples(subquery.plan())),
            RexTrees.replacing(this::onSamples).apply(((RexCall) expression).getOperands()));
  }

  private Sample sampleOf(FileScan scan) {
    for (Sample sample : samples) {
      if (sample.scan().deepEquals(scan)) {
        return sample;
      }
    }
    samples.add(new Sample(scan));
    return Util.last(samples);
  }
}
