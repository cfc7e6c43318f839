package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import dev.duroc.runtime.hash.ShuffleWriter;
import java.util.List;

/**
 * Folds one task's rows by key in a table of bounded size, and empties the table into an exchange
 * whenever it fills. Call {@link #finish} last.
 */
public final class PartialAggregator {
  /** More groups than this miss the processor's caches, and are better merged by partition. */
  private static final int MAX_GROUPS = 65_000;

  /** Where most keys are new, a table is worth having only for those that come close together. */
  private static final int NEIGHBOURS = 1000;

  private static final int BYTES_PER_STATE = 48;

  private final AggregateHashTable table;
  private final ShuffleWriter shuffleWriter;
  private int maxGroups;
  private int rows;
  private final int maxKeyBytes;

  public PartialAggregator(Task task, int exchangeId, List<AccumulatorFactory> kinds) {
    this.table = new AggregateHashTable(task, kinds);
    this.shuffleWriter = new ShuffleWriter(task, exchangeId);
    this.maxKeyBytes = task.run().budget().workingBytes() / 4;
    this.maxGroups = Math.min(MAX_GROUPS, maxKeyBytes / BYTES_PER_STATE / (kinds.size() + 1));
  }

  public Accumulator fold(int index) {
    return table.fold(index);
  }

  /** The number under which the folds know the key's group, until the next call. */
  public int group(Slice key) {
    if (table.size() > maxGroups || table.keyBytes() > maxKeyBytes) {
      boolean foldsLittle = rows < table.size() + table.size() / 4;
      flush();
      if (foldsLittle && maxGroups > NEIGHBOURS) {
        maxGroups = NEIGHBOURS;
        table.shrink();
      }
    }
    rows++;
    return table.group(key);
  }

  public void finish() {
    flush();
    shuffleWriter.finish();
  }

  private void flush() {
    Slice key = new Slice();
    RowWriter states = new RowWriter();
    for (int group = 0; group < table.size(); group++) {
      table.read(group, key, states);
      shuffleWriter.add(key, states.slice());
    }
    table.clear();
    rows = 0;
  }
}
