package dev.duroc.runtime.aggregate;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import dev.duroc.runtime.hash.KeyHashTable;
import java.util.List;

/** Numbers groups from 0 in the order they are met, and keeps the folds of each. */
final class AggregateHashTable {
  private final Accumulator[] folds;
  private KeyHashTable keys = new KeyHashTable();

  AggregateHashTable(Task task, List<AccumulatorFactory> kinds) {
    this.folds = kinds.stream().map(kind -> kind.newFold(task)).toArray(Accumulator[]::new);
  }

  int size() {
    return keys.size();
  }

  int keyBytes() {
    return keys.keyBytes();
  }

  Accumulator fold(int index) {
    return folds[index];
  }

  /** The number of the key's group, which is started if it is new. */
  @CanIgnoreReturnValue
  int group(Slice key) {
    int size = keys.size();
    int group = keys.numberOf(key);
    if (group == size) {
      for (Accumulator accumulator : folds) {
        accumulator.start(group);
      }
    }
    return group;
  }

  /** Adds the states that {@link #read} wrote in another table. */
  void merge(Slice key, RowReader states) {
    int group = group(key);
    for (Accumulator accumulator : folds) {
      accumulator.merge(group, states);
    }
  }

  /** Points {@code key} at the group's key, and puts one field for each fold in {@code states}. */
  void read(int group, Slice key, RowWriter states) {
    keys.read(group, key);
    states.clear();
    for (Accumulator accumulator : folds) {
      accumulator.write(group, states);
    }
  }

  void clear() {
    keys.clear();
  }

  /** Forgets all groups, and the room that they took. */
  void shrink() {
    keys = new KeyHashTable();
  }
}
