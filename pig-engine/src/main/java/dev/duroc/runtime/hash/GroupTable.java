package dev.duroc.runtime.hash;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.row.Buffer;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import java.util.Arrays;
import java.util.List;

/** Numbers distinct keys from 0 in the order they are met, and keeps the folds of each. */
final class GroupTable {
  private final Fold[] folds;
  private final Buffer keys = new Buffer();

  /** Open addressing. A slot is zero, or half of a key's hash above its group number plus one. */
  private long[] slots = new long[256];

  /** Where each group's key starts in {@link #keys}, and after the last, where it ends. */
  private int[] keyOffsets = new int[slots.length / 2 + 1];

  private int size;

  GroupTable(Task task, List<FoldMaker> kinds) {
    this.folds = kinds.stream().map(kind -> kind.newFold(task)).toArray(Fold[]::new);
  }

  int size() {
    return size;
  }

  int keyBytes() {
    return keys.size();
  }

  Fold fold(int index) {
    return folds[index];
  }

  /** The number of the key's group, which is started if it is new. */
  @CanIgnoreReturnValue
  int group(Slice key) {
    int hash = (int) key.hash();
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot = slots[at]; slot != 0; slot = slots[at]) {
      int group = (int) slot - 1;
      if ((int) (slot >>> 32) == hash
          && key.sameAs(keys.bytes(), keyOffsets[group], keyLength(group))) {
        return group;
      }
      at = (at + 1) & mask;
    }
    return start(key, hash, at);
  }

  private int start(Slice key, int hash, int at) {
    int group = size++;
    slots[at] = (long) hash << 32 | size;
    keys.put(key);
    keyOffsets[size] = keys.size();
    for (Fold fold : folds) {
      fold.start(group);
    }
    if (2 * size == slots.length) {
      grow();
    }
    return group;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    keyOffsets = Arrays.copyOf(keyOffsets, old.length + 1);
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int at = (int) (slot >>> 32) & mask;
        while (slots[at] != 0) {
          at = (at + 1) & mask;
        }
        slots[at] = slot;
      }
    }
  }

  /** Adds the states that {@link #read} wrote in another table. */
  void merge(Slice key, RowReader states) {
    int group = group(key);
    for (Fold fold : folds) {
      fold.merge(group, states);
    }
  }

  /** Points {@code key} at the group's key, and puts one field for each fold in {@code states}. */
  void read(int group, Slice key, RowWriter states) {
    key.set(keys.bytes(), keyOffsets[group], keyLength(group));
    states.clear();
    for (Fold fold : folds) {
      fold.write(group, states);
    }
  }

  void clear() {
    Arrays.fill(slots, 0);
    keys.clear();
    size = 0;
  }

  private int keyLength(int group) {
    return keyOffsets[group + 1] - keyOffsets[group];
  }
}
