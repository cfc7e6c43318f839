package dev.duroc.runtime.aggregate;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.row.KeyHashTable;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import java.util.List;

/**
 * The hash table of an aggregation. It numbers groups from 0 in order of first appearance, and
 * holds their accumulators.
 */
final class AggregateHashTable {
  private final Accumulator[] accumulators;
  private KeyHashTable keys = new KeyHashTable();

  AggregateHashTable(Task task, List<AccumulatorFactory> kinds) {
    this.accumulators =
        kinds.stream().map(kind -> kind.newAccumulator(task)).toArray(Accumulator[]::new);
  }

  int size() {
    return keys.size();
  }

  int keyBytes() {
    return keys.keyBytes();
  }

  Accumulator accumulator(int index) {
    return accumulators[index];
  }

  /** Returns the number of the key's group, which is initialised if it is new. */
  @CanIgnoreReturnValue
  int group(Slice key) {
    int size = keys.size();
    int group = keys.numberOf(key);
    if (group == size) {
      start(group);
    }
    return group;
  }

  /** Adds the group of a key that is known to be new, and that will never be looked up here. */
  int newGroup(Slice key) {
    keys.append(key);
    start(keys.size() - 1);
    return keys.size() - 1;
  }

  private void start(int group) {
    for (Accumulator accumulator : accumulators) {
      accumulator.start(group);
    }
  }

  /** Merges in the states that {@link #read} produced from another table. */
  void merge(Slice key, RowReader states) {
    int group = group(key);
    for (Accumulator accumulator : accumulators) {
      accumulator.merge(group, states);
    }
  }

  /**
   * Points {@code key} at the group's key, and writes one field for each accumulator to {@code
   * states}.
   */
  void read(int group, Slice key, RowWriter states) {
    keys.read(group, key);
    states.clear();
    for (Accumulator accumulator : accumulators) {
      accumulator.write(group, states);
    }
  }

  void clear() {
    keys.clear();
  }

  /** Removes all groups, and frees the memory of their keys. */
  void shrink() {
    keys = new KeyHashTable();
  }
}
