package dev.duroc.cache;

/**
 * Integers in frame-of-reference encoding: each is its distance from the least, in the fewest bits.
 */
final class PackedLongs {
  /** With this many bits to spare, the difference of two distances cannot overflow. */
  private static final int MAX_COMPARED_BITS = Long.SIZE - 2;

  final long min;
  final long max;
  private final int width;
  private final long mask;
  private final long[] words;

  PackedLongs(long[] values, int count) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, values[i]);
      greatest = Math.max(greatest, values[i]);
    }
    min = least;
    max = greatest;
    width = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    words = new long[count * width / Long.SIZE + 2];
    for (int i = 0, bit = 0; i < count; i++, bit += width) {
      long distance = values[i] - min;
      words[bit >>> 6] |= distance << bit;
      words[(bit >>> 6) + 1] = distance >>> 1 >>> ~bit;
    }
  }

  long get(int index) {
    return min + distance(index);
  }

  /**
   * Java shifts by the lowest six bits of a count, so {@code ~bit} stands for 63 less the offset.
   */
  private long distance(int index) {
    int bit = index * width;
    return (words[bit >>> 6] >>> bit | words[(bit >>> 6) + 1] << 1 << ~bit) & mask;
  }

  /**
   * Moves to the front of {@code indexes} those whose values may be in {@code [low, high]}, which
   * must overlap {@code [min, max]}, and returns their number. It has no branch to mispredict.
   */
  int selectRange(long low, long high, int[] indexes, int count) {
    int dropped = Math.max(0, width - MAX_COMPARED_BITS);
    long from = (Math.max(low, min) - min) >>> dropped;
    long to = (Math.min(high, max) - min) >>> dropped;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int index = indexes[i];
      long distance = distance(index) >>> dropped;
      indexes[kept] = index;
      kept += (int) (~((distance - from) | (to - distance)) >>> 63);
    }
    return kept;
  }

  long bytes() {
    return 64 + (long) Long.BYTES * words.length;
  }
}
