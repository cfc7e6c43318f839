package dev.duroc.runtime;

import dev.duroc.row.RowCursor;

/**
 * Generated code that reads one split and pushes each row into a sink. An instance is used by one
 * task only.
 *
 * <p>The loop over the rows is here, and only its body is generated. HotSpot then compiles that
 * body once, instead of several times over with the source inlined, which took as long as the
 * query.
 */
public abstract class Pipeline {
  /** Once set, ends the loop over the source. */
  public boolean stopped;

  /** The current row of a batch, or -1 between batches. */
  public int row = -1;

  public abstract void run(Task task, Object[] constants);

  /** Processes the source's current row. */
  public abstract void consume();

  public final void consumeAll(RowCursor rows) {
    while (!stopped && rows.next()) {
      consume();
    }
  }

  public final void consumeBatch(int size) {
    for (int i = 0; i < size && !stopped; i++) {
      row = i;
      consume();
    }
    row = -1;
  }

  public final void consumeSelected(int[] selection, int count) {
    for (int i = 0; i < count && !stopped; i++) {
      row = selection[i];
      consume();
    }
    row = -1;
  }
}
