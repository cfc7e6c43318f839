package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;

/**
 * The running values of one aggregate function, one for each group. A state is also the result, and
 * two states combine as two inputs do; the optimiser reduces other aggregates to these.
 */
public interface Accumulator {
  /** Sets up the state of the next group. */
  void start(int group);

  /** Writes a group's state as one field. */
  void write(int group, RowWriter out);

  /** Reads one field that {@link #write} wrote, and adds it to a group's state. */
  void merge(int group, RowReader in);
}
