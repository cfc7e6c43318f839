package dev.duroc.runtime.hash;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Records;
import dev.duroc.runtime.Task;
import java.util.List;

/** The finished groups of a task's partitions: each key, with one field for each fold. */
public final class MergedGroups extends Records {
  private final GroupTable table;
  private final RowWriter results = new RowWriter();
  private int group;

  /**
   * Merges all that {@link PartialAggregator}s wrote for the task's split.
   *
   * @param keyless whether there are no keys, in which case even no rows make a group
   */
  public MergedGroups(Task task, Records partials, List<FoldMaker> kinds, boolean keyless) {
    this.table = new GroupTable(task, kinds);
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
