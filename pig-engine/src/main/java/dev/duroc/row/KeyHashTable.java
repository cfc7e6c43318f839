package dev.duroc.row;

import java.util.Arrays;

/** A hash table that numbers distinct keys from 0, in order of first appearance. */
public final class KeyHashTable {
  private static final int SLOT_WORDS = 3;
  private static final int INITIAL_SLOTS = 256;

  private final ByteArrayBuilder keys = new ByteArrayBuilder();
  private final CompactKey compactKey = new CompactKey();

  /**
   * Open addressing. The first word of a slot is zero if it is empty, or else has the key's length
   * in its high half and its number plus one in its low half. The key's {@link CompactKey} follows,
   * so a short key is found with one cache miss.
   */
  private long[] slots = new long[INITIAL_SLOTS * SLOT_WORDS];

  private int mask = INITIAL_SLOTS - 1;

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
    long[] table = slots;
    for (int slot = (int) compactKey.read(key) & mask; ; slot = (slot + 1) & mask) {
      int at = slot * SLOT_WORDS;
      long head = table[at];
      if (head == 0) {
        return add(key, at);
      } else if (table[at + 1] == compactKey.first()
          && table[at + 2] == compactKey.second()
          && (int) (head >>> Integer.SIZE) == key.length()) {
        int number = (int) head - 1;
        if (key.length() <= CompactKey.EXACT_BYTES
            || key.sameAs(keys.bytes(), keyOffsets[number], key.length())) {
          return number;
        }
      }
    }
  }

  /** Gives a key the next number, without making it findable. */
  public void append(Slice key) {
    if (size + 1 == keyOffsets.length) {
      keyOffsets = Arrays.copyOf(keyOffsets, 2 * keyOffsets.length);
    }
    keys.put(key);
    keyOffsets[++size] = keys.size();
  }

  private int add(Slice key, int at) {
    append(key);
    slots[at] = (long) key.length() << Integer.SIZE | size;
    slots[at + 1] = compactKey.first();
    slots[at + 2] = compactKey.second();
    if (2 * size > mask) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    mask = 2 * mask + 1;
    for (int from = 0; from < old.length; from += SLOT_WORDS) {
      if (old[from] != 0) {
        int slot =
            (int) CompactKey.hash(old[from + 1], old[from + 2], (int) (old[from] >>> Integer.SIZE))
                & mask;
        while (slots[slot * SLOT_WORDS] != 0) {
          slot = (slot + 1) & mask;
        }
        System.arraycopy(old, from, slots, slot * SLOT_WORDS, SLOT_WORDS);
      }
    }
  }

  /** Points {@code key} at the key with the given number. */
  public void read(int number, Slice key) {
    key.set(keys.bytes(), keyOffsets[number], keyOffsets[number + 1] - keyOffsets[number]);
  }

  public void clear() {
    Arrays.fill(slots, 0);
    keys.clear();
    size = 0;
  }
}
