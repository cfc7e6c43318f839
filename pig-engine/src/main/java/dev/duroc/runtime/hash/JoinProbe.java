package dev.duroc.runtime.hash;

import dev.duroc.row.Slice;
import dev.duroc.runtime.Records;
import dev.duroc.runtime.Task;
import java.util.BitSet;

/** One task's cursor over a {@link JoinTable}: {@link #find} a key, then step through its rows. */
public final class JoinProbe extends Records {
  private final Task task;
  private final JoinTable table;
  private final BitSet matched = new BitSet();
  private int current = JoinTable.NONE;
  private int following = JoinTable.NONE;
  private int unmatchedFrom;

  /**
   * Loads the side of a join that an exchange holds.
   *
   * @param partitioned whether to load only the task's split of it
   */
  public JoinProbe(Task task, int exchangeId, boolean partitioned) {
    PartitionedExchange exchange = task.run().exchange(exchangeId, PartitionedExchange.class);
    this.task = task;
    this.table = partitioned ? new JoinTable(exchange.read(task)) : exchange.wholeTable(task);
  }

  /** Says whether any row has the key. */
  public boolean find(Slice wanted) {
    task.checkCancelled();
    following = table.first(wanted);
    return following != JoinTable.NONE;
  }

  @Override
  public boolean next() {
    if (following == JoinTable.NONE) {
      return false;
    }
    current = following;
    following = table.next(current);
    moveTo(table.page(current), table.offset(current));
    return true;
  }

  public void markMatched() {
    matched.set(current);
  }

  /** Moves to the next row that was never {@linkplain #markMatched marked}, if there is one. */
  public boolean nextUnmatched() {
    int row = matched.nextClearBit(unmatchedFrom);
    if (row >= table.size()) {
      return false;
    }
    unmatchedFrom = row + 1;
    moveTo(table.page(row), table.offset(row));
    return true;
  }
}
