package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;

/**
 * The running states of one aggregate function, one for each group. A state is also the result, and
 * two states are combined in the same way as two inputs; the optimiser rewrites other aggregates in
 * terms of these.
 */
public interface Accumulator {
  /** Initialises the state of the next group. */
  void start(int group);

  /** Writes a group's state as one field. */
  void write(int group, RowWriter out);

  /** Reads one field that {@link #write} wrote, and merges it into a group's state. */
  void merge(int group, RowReader in);
}
