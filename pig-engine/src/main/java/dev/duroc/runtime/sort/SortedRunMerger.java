package dev.duroc.runtime.sort;

import dev.duroc.row.ByteArrays;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Split;
import dev.duroc.value.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A k-way merge, with a tournament tree, of the records of sorted runs whose keys are in a range.
 */
final class SortedRunMerger extends RecordCursor {
  /** An exhausted run is null, and loses to all others. */
  private final @Nullable RecordCursor[] runs;

  /**
   * A binary tree whose leaves are the runs. Each node holds the winner of its subtree; the root is
   * node 1.
   */
  private final int[] winners;

  private final @Nullable Bytes end;
  private boolean started;

  SortedRunMerger(List<RecordCursor> sorted, Split.Keys range) {
    int leaves = Integer.highestOneBit(Math.max(1, 2 * sorted.size() - 1));
    this.runs = new RecordCursor[leaves];
    this.winners = new int[2 * leaves];
    this.end = range.to();
    for (int run = 0; run < leaves; run++) {
      runs[run] = run < sorted.size() ? seek(sorted.get(run), range.from()) : null;
      winners[leaves + run] = run;
    }
    for (int node = leaves - 1; node > 0; node--) {
      play(node);
    }
  }

  private static @Nullable RecordCursor seek(RecordCursor run, @Nullable Bytes start) {
    while (run.next()) {
      if (start == null || !isBelow(run.key(), start)) {
        return run;
      }
    }
    return null;
  }

  @Override
  public boolean next() {
    if (started) {
      advance(winners[1]);
    }
    started = true;
    RecordCursor winner = runs[winners[1]];
    if (winner == null || (end != null && !isBelow(winner.key(), end))) {
      return false;
    }
    copyPosition(winner);
    return true;
  }

  private void advance(int run) {
    if (runs[run] == null || !runs[run].next()) {
      runs[run] = null;
    }
    for (int node = (runs.length + run) / 2; node > 0; node /= 2) {
      play(node);
    }
  }

  /** The left run is the earlier, so it wins a tie. */
  private void play(int node) {
    RecordCursor left = runs[winners[2 * node]];
    RecordCursor right = runs[winners[2 * node + 1]];
    boolean leftWins = right == null || (left != null && left.key().compareWith(right.key()) <= 0);
    winners[node] = winners[leftWins ? 2 * node : 2 * node + 1];
  }

  private static boolean isBelow(Slice key, Bytes bound) {
    return ByteArrays.compare(
            key.bytes(), key.from(), key.length(), bound.array(), 0, bound.length())
        < 0;
  }
}
