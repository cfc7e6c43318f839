package dev.duroc.row;

import com.google.common.math.LongMath;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A superset of the integer keys of one side of a join. It has a bit for each integer of their
 * range, which makes it exact, or if they are too sparse for that, it is a Bloom filter with one
 * hash. It is compared by identity.
 */
public final class IntegerKeySet implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final int HASHED_BITS_PER_KEY = 16;

  /**
   * A range of up to this size has a bit for each integer, unless that is over a thousand for each
   * key.
   */
  private static final long SMALL_RANGE = 1 << 23;

  /** The most space that a large set takes for each key. */
  public static final int BYTES_PER_KEY = 2 * HASHED_BITS_PER_KEY / Byte.SIZE;

  private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

  private final long min;
  private final long max;
  private final long multiplier;
  private final int shift;
  private final long[] words;

  /** Creates an empty set for {@code count} keys in {@code [min, max]}. */
  public IntegerKeySet(long min, long max, long count) {
    this.min = min;
    this.max = max;
    long span = count == 0 ? 0 : LongMath.saturatedSubtract(max, min);
    boolean dense =
        span
            < Math.max(
                Math.min(SMALL_RANGE, (count + Long.SIZE) << 10), count * HASHED_BITS_PER_KEY);
    long bits =
        LongMath.ceilingPowerOfTwo(
            Math.max(Long.SIZE, dense ? span + 1 : count * HASHED_BITS_PER_KEY));
    this.multiplier = dense ? 1 : HASH_MULTIPLIER;
    this.shift = dense ? 0 : Long.numberOfLeadingZeros(bits - 1);
    this.words = new long[Math.toIntExact(bits / Long.SIZE)];
  }

  public static boolean mayContain(IntegerKeySet keys, long key) {
    return keys.bitOf(key) != 0;
  }

  public long min() {
    return min;
  }

  public long max() {
    return max;
  }

  /** Whether bit {@code key - min} of the words is set for the keys, and no other. */
  public boolean isExact() {
    return multiplier == 1;
  }

  public int wordCount() {
    return words.length;
  }

  public long word(int index) {
    return words[index];
  }

  /** Adds a key. Several threads may do so at once. */
  public void add(long key) {
    if (bitOf(key) == 0) {
      long bit = indexOf(key);
      WORDS.getAndBitwiseOr(words, (int) (bit >>> 6), 1L << bit);
    }
  }

  /** Returns 1 if the key may be in the set, and otherwise 0. */
  public int bitOf(long key) {
    long bit = indexOf(key);
    return (int) (words[(int) (bit >>> 6) & (words.length - 1)] >>> bit) & 1;
  }

  /** Whether any key may be in {@code [low, high]}. */
  public boolean mayOverlap(long low, long high) {
    return low <= max && high >= min;
  }

  private long indexOf(long key) {
    return ((key - min) * multiplier) >>> shift;
  }
}
