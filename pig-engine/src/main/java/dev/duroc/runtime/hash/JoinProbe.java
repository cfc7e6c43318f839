package dev.duroc.runtime.hash;

import dev.duroc.row.KeyWords;
import dev.duroc.row.Slice;
import dev.duroc.runtime.PageRecords;
import dev.duroc.runtime.Records;
import dev.duroc.runtime.Task;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One task's cursor over a {@link JoinTable}: {@link #find} a key, then step through its rows. */
public final class JoinProbe extends Records {
  private final Task task;
  private final JoinTable table;
  private final KeyWords hasher = new KeyWords();
  private final BitSet matched = new BitSet();
  private int current = JoinTable.NONE;
  private int following = JoinTable.NONE;

  /** The key's rows that follow those in the table, and the number of the next. */
  private @Nullable Records overflow;

  private int overflowNumber;
  private boolean seeksUnmatched;

  /**
   * Loads the side of a join that an exchange holds.
   *
   * @param partitioned whether to load only the task's split of it
   */
  public JoinProbe(Task task, int exchangeId, boolean partitioned) {
    PartitionedExchange exchange = task.run().exchange(exchangeId, PartitionedExchange.class);
    this.task = task;
    this.table = partitioned ? exchange.tableOfSplit(task) : exchange.wholeTable(task);
  }

  /** Says whether any row has the key. */
  public boolean find(Slice wanted) {
    following = table.first(wanted, (int) hasher.read(wanted));
    if (following == JoinTable.NONE) {
      return false;
    }
    task.checkCancelled();
    Overflow.Rows more = table.overflow().rowsOf(wanted);
    overflow = more == null ? null : new PageRecords(more.pages, task::checkCancelled);
    overflowNumber = more == null ? 0 : more.firstNumber;
    return true;
  }

  @Override
  public boolean next() {
    if (following == JoinTable.NONE) {
      return nextInOverflow();
    }
    current = following;
    following = table.next(current);
    moveTo(table.page(current), table.offset(current));
    return true;
  }

  private boolean nextInOverflow() {
    if (overflow == null || !overflow.next()) {
      return false;
    }
    current = overflowNumber++;
    copyPosition(overflow);
    return true;
  }

  public void markMatched() {
    matched.set(current);
  }

  /** Moves to the next row that was never {@linkplain #markMatched marked}, if there is one. */
  public boolean nextUnmatched() {
    if (!seeksUnmatched) {
      seeksUnmatched = true;
      current = JoinTable.NONE;
      overflow = new PageRecords(table.overflow().pages(), task::checkCancelled);
      overflowNumber = table.size();
    }
    current = matched.nextClearBit(current + 1);
    if (current < table.size()) {
      moveTo(table.page(current), table.offset(current));
      return true;
    }
    while (nextInOverflow()) {
      if (!matched.get(current)) {
        return true;
      }
    }
    return false;
  }
}
