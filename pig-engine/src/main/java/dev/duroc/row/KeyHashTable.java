package dev.duroc.row;

import java.util.Arrays;

/** A hash table that numbers distinct keys from 0, in order of first appearance. */
public final class KeyHashTable {
  private static final int INITIAL_SLOTS = 256;

  private final ByteArrayBuilder keys = new ByteArrayBuilder();
  private final CompactKey compactKey = new CompactKey();

  /**
   * Open addressing, in slots small enough to stay in the processor's cache. An empty slot is zero.
   * Any other has a key's number plus one in the bits that index the slots, and its hash in the
   * rest.
   */
  private int[] slots = new int[INITIAL_SLOTS];

  /**
   * The two words of each key's {@link CompactKey}. Frequent keys come early, and so lie together.
   */
  private long[] words = new long[INITIAL_SLOTS];

  /** The start of each key in {@link #keys}, followed by the end of the last key. */
  private int[] keyOffsets = new int[INITIAL_SLOTS / 2 + 1];

  private int size;

  public int size() {
    return size;
  }

  public int keyBytes() {
    return keys.size();
  }

  /**
   * Returns the number of a key, adding the key if it is absent. A new key's number is the table's
   * previous size.
   */
  public int numberOf(Slice key) {
    int[] table = slots;
    int mask = table.length - 1;
    int hash = (int) compactKey.read(key);
    for (int at = hash & mask; ; at = (at + 1) & mask) {
      int slot = table[at];
      if (slot == 0) {
        return add(key, hash, at);
      } else if (((slot ^ hash) & ~mask) == 0 && isKey((slot & mask) - 1, key)) {
        return (slot & mask) - 1;
      }
    }
  }

  /** Gives a key the next number without making it findable, in a table that is never searched. */
  public void append(Slice key) {
    if (size + 1 == keyOffsets.length) {
      keyOffsets = Arrays.copyOf(keyOffsets, 2 * keyOffsets.length);
    }
    keys.put(key);
    keyOffsets[++size] = keys.size();
  }

  /** Points {@code key} at the key with the given number. */
  public void read(int number, Slice key) {
    key.set(keys.bytes(), keyOffsets[number], lengthOf(number));
  }

  public void clear() {
    Arrays.fill(slots, 0);
    keys.clear();
    size = 0;
  }

  private boolean isKey(int number, Slice key) {
    return words[2 * number] == compactKey.first()
        && words[2 * number + 1] == compactKey.second()
        && lengthOf(number) == key.length()
        && (key.length() <= CompactKey.EXACT_BYTES
            || key.sameAs(keys.bytes(), keyOffsets[number], key.length()));
  }

  private int lengthOf(int number) {
    return keyOffsets[number + 1] - keyOffsets[number];
  }

  private int add(Slice key, int hash, int at) {
    words[2 * size] = compactKey.first();
    words[2 * size + 1] = compactKey.second();
    append(key);
    slots[at] = (hash & -slots.length) | size;
    if (2 * size == slots.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    slots = new int[2 * slots.length];
    words = Arrays.copyOf(words, slots.length);
    int mask = slots.length - 1;
    for (int number = 0; number < size; number++) {
      int hash = (int) CompactKey.hash(words[2 * number], words[2 * number + 1], lengthOf(number));
      int at = hash & mask;
      while (slots[at] != 0) {
        at = (at + 1) & mask;
      }
      slots[at] = (hash & ~mask) | (number + 1);
    }
  }
}
