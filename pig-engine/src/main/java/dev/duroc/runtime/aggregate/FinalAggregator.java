package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import dev.duroc.runtime.hash.PartitionedExchange;
import java.util.Iterator;
import java.util.List;

/**
 * The final phase of a hash aggregation: a cursor over the groups of a task's partitions, each with
 * its key and one field for each accumulator. It merges one partition at a time, so that its table
 * stays in the processor's cache.
 */
public final class FinalAggregator extends RecordCursor {
  private final AggregateHashTable table;
  private final Iterator<RecordCursor> partitions;
  private final boolean keyless;
  private final RowWriter results = new RowWriter();
  private int group;

  /**
   * Reads the partial states that {@link PartialAggregator}s wrote for the task's split.
   *
   * @param keyless whether there are no grouping keys, in which case even an empty input produces
   *     one group
   */
  public FinalAggregator(
      Task task, int exchangeId, List<AccumulatorFactory> kinds, boolean keyless) {
    this.table = new AggregateHashTable(task, kinds);
    this.partitions =
        task.context()
            .exchange(exchangeId, PartitionedExchange.class)
            .readEachPartition(task)
            .iterator();
    this.keyless = keyless;
  }

  @Override
  public boolean next() {
    while (group == table.size()) {
      if (!partitions.hasNext()) {
        return false;
      }
      merge(partitions.next());
    }
    table.read(group++, key, results);
    payload.set(results.bytes(), 0, results.size());
    return true;
  }

  private void merge(RecordCursor partials) {
    table.clear();
    group = 0;
    if (keyless) {
      table.group(new Slice());
    }
    RowReader states = new RowReader();
    while (partials.next()) {
      states.start(partials.payload());
      table.merge(partials.key(), states);
    }
  }
}
