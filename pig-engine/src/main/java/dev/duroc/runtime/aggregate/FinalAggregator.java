package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import java.util.List;

/**
 * The final phase of a hash aggregation: a cursor over the groups of a task's partitions, each with
 * its key and one field for each accumulator.
 */
public final class FinalAggregator extends RecordCursor {
  private final AggregateHashTable table;
  private final RowWriter results = new RowWriter();
  private int group;

  /**
   * Merges all the partial states that {@link PartialAggregator}s wrote for the task's split.
   *
   * @param keyless whether there are no grouping keys, in which case even an empty input produces
   *     one group
   */
  public FinalAggregator(
      Task task, RecordCursor partials, List<AccumulatorFactory> kinds, boolean keyless) {
    this.table = new AggregateHashTable(task, kinds);
    if (keyless) {
      table.group(new Slice());
    }
    RowReader states = new RowReader();
    while (partials.next()) {
      states.start(partials.payload());
      table.merge(partials.key(), states);
    }
  }

  @Override
  public boolean next() {
    if (group == table.size()) {
      return false;
    }
    table.read(group++, key, results);
    payload.set(results.bytes(), 0, results.size());
    return true;
  }
}
