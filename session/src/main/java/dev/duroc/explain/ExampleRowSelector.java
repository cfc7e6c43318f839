package dev.duroc.explain;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Chooses few rows that meet some goals, by trying. For each goal in turn, a binary search finds
 * the shortest run of the files' rows that meets it; the last of these is needed, so it is kept,
 * and the search goes on among the rows before it.
 */
final class ExampleRowSelector {
  /** A goal that needs more rows than this, such as a group of a hundred, is given up. */
  private static final int MOST_FOR_A_GOAL = 12;

  private static final int MOST_IN_ALL = 40;

  private record Candidate(InputSample sample, int place) {}

  private final List<InputSample> samples;
  private final List<BooleanSupplier> met = new ArrayList<>();
  private List<Candidate> kept = List.of();

  ExampleRowSelector(List<InputSample> samples) {
    this.samples = samples;
  }

  /**
   * Adds rows of the files that a goal {@code reads} so as to meet it, if that can be done and
   * spoils no earlier goal.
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
    int most = Math.min(MOST_IN_ALL, kept.size() + MOST_FOR_A_GOAL);
    List<Candidate> rest = candidates;
    while (!holds(goal, List.of())) {
      int enough = kept.size() < most ? shortestRun(goal, rest) : -1;
      if (enough < 0) {
        return false;
      }
      kept = RelNodes.concat(kept, List.of(rest.get(enough - 1)));
      rest = rest.subList(0, enough - 1);
    }
    return true;
  }

  /** How many of the first candidates meet a goal that none of them does not, or -1. */
  private int shortestRun(BooleanSupplier goal, List<Candidate> candidates) {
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
   * The first row of each file, then the second of each, and so on, but for those that are kept.
   */
  private List<Candidate> candidates(List<InputSample> reads) {
    List<Candidate> all = new ArrayList<>();
    int longest = reads.stream().mapToInt(InputSample::size).max().orElse(0);
    for (int place = 0; place < longest; place++) {
      for (InputSample sample : reads) {
        if (place < sample.size() && !sample.chosen().get(place)) {
          all.add(new Candidate(sample, place));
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
    Iterables.concat(kept, more).forEach(row -> row.sample().chosen().set(row.place()));
  }
}
