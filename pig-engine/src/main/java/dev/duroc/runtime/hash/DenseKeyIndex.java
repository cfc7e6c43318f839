package dev.duroc.runtime.hash;

import static com.google.common.base.Preconditions.checkArgument;

import dev.duroc.row.IntegerKeySet;

/**
 * A perfect hash of integer keys, which numbers them in order: a key's number is the count of the
 * bits before its own in an exact {@link IntegerKeySet}.
 */
final class DenseKeyIndex {
  private final IntegerKeySet keys;

  /** The number of keys before each word of the set, and lastly the number of all. */
  private final int[] ranks;

  DenseKeyIndex(IntegerKeySet keys) {
    checkArgument(keys.isExact());
    this.keys = keys;
    this.ranks = new int[keys.wordCount() + 1];
    for (int word = 0; word < keys.wordCount(); word++) {
      ranks[word + 1] = ranks[word] + Long.bitCount(keys.word(word));
    }
  }

  int size() {
    return ranks[ranks.length - 1];
  }

  /** Returns -1 for a key that is not in the set. */
  int numberOf(long key) {
    if (key < keys.min() || key > keys.max()) {
      return -1;
    }
    long bit = key - keys.min();
    long upToKey = keys.word((int) (bit >>> 6)) << ~bit;
    return upToKey < 0 ? ranks[(int) (bit >>> 6)] + Long.bitCount(upToKey) - 1 : -1;
  }
}
