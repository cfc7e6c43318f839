package dev.duroc.explain;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Selects a small set of input rows that meets the coverage goals, by trial runs. For each goal in
 * turn, a binary search finds the shortest prefix of the input rows that meets it. The last row of
 * that prefix is needed, so it is kept, and the search continues among the rows that precede it.
 */
final class ExampleRowSelector {
  /** A goal that needs more rows than this, such as a group of a hundred, is abandoned. */
  private static final int MAX_ROWS_PER_GOAL = 12;

  private static final int MAX_TOTAL_ROWS = 40;

  private record Candidate(InputSample sample, int index) {}

  private final List<InputSample> samples;
  private final List<BooleanSupplier> met = new ArrayList<>();
  private List<Candidate> kept = List.of();

  ExampleRowSelector(List<InputSample> samples) {
    this.samples = samples;
  }

  /**
   * Adds rows from the inputs that a goal {@code reads} in order to meet it, if that is possible
   * without breaking an earlier goal.
   */
  boolean meet(BooleanSupplier goal, List<InputSample> reads) {
    List<Candidate> before = kept;
    boolean found = search(goal, candidates(reads));
    if (found && (kept == before || met.stream().allMatch(earlier -> holds(earlier, List.of())))) {
      met.add(goal);
    } else {
      kept = before;
    }
    choose(List.of());
    return found;
  }

  private boolean search(BooleanSupplier goal, List<Candidate> candidates) {
    int maxRows = Math.min(MAX_TOTAL_ROWS, kept.size() + MAX_ROWS_PER_GOAL);
    List<Candidate> rest = candidates;
    while (!holds(goal, List.of())) {
      int enough = kept.size() < maxRows ? shortestPrefix(goal, rest) : -1;
      if (enough < 0) {
        return false;
      }
      kept = RelNodes.concat(kept, List.of(rest.get(enough - 1)));
      rest = rest.subList(0, enough - 1);
    }
    return true;
  }

  /**
   * The length of the shortest prefix of the candidates that meets a goal, or -1. The empty prefix
   * is known not to meet it.
   */
  private int shortestPrefix(BooleanSupplier goal, List<Candidate> candidates) {
    int tooFew = 0;
    int enough = Math.min(4, candidates.size());
    while (enough == 0 || !holds(goal, candidates.subList(0, enough))) {
      if (enough == candidates.size()) {
        return -1;
      }
      tooFew = enough;
      enough = Math.min(8 * enough, candidates.size());
    }
    while (enough - tooFew > 1) {
      int middle = (tooFew + enough) / 2;
      if (holds(goal, candidates.subList(0, middle))) {
        enough = middle;
      } else {
        tooFew = middle;
      }
    }
    return enough;
  }

  /**
   * The rows not yet kept, interleaved: the first row of each file, then the second of each, and so
   * on.
   */
  private List<Candidate> candidates(List<InputSample> reads) {
    List<Candidate> all = new ArrayList<>();
    int longest = reads.stream().mapToInt(InputSample::size).max().orElse(0);
    for (int index = 0; index < longest; index++) {
      for (InputSample sample : reads) {
        if (index < sample.size() && !sample.chosen().get(index)) {
          all.add(new Candidate(sample, index));
        }
      }
    }
    return all;
  }

  private boolean holds(BooleanSupplier goal, List<Candidate> more) {
    choose(more);
    return goal.getAsBoolean();
  }

  private void choose(List<Candidate> more) {
    samples.forEach(sample -> sample.chosen().clear());
    Iterables.concat(kept, more).forEach(row -> row.sample().chosen().set(row.index()));
  }
}
