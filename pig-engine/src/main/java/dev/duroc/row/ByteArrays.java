package dev.duroc.row;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads, hashes, compares and searches byte arrays eight bytes at a time. */
public final class ByteArrays {
  public static final long HIGH_BITS = 0x8080808080808080L;

  private static final long LOW_BITS = ~HIGH_BITS;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteArrays() {}

  /** Reads the eight bytes at {@code offset} as a little-endian long. */
  public static long getLong(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONGS.set(bytes, offset, value);
  }

  public static int getInt(byte[] bytes, int offset) {
    return (int) INTS.get(bytes, offset);
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    INTS.set(bytes, offset, value);
  }

  /** Returns a word that has {@code value} in each of its eight bytes. */
  public static long repeat(int value) {
    return (value & 0xFFL) * 0x0101010101010101L;
  }

  /** Returns a mask with the high bit set in each byte in which the two words are equal. */
  public static long matches(long word, long pattern) {
    long difference = word ^ pattern;
    return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
  }

  /**
   * Returns a mask with the high bit set in each byte that is an ASCII character from {@code low}
   * to {@code high}.
   */
  public static long inRange(long word, char low, char high) {
    long ascii = word & LOW_BITS;
    return (ascii + repeat(0x80 - low)) & ~((ascii + repeat(0x7F - high)) | word) & HIGH_BITS;
  }

  /** Returns the index within its word of the first byte that is set in a mask. */
  public static int firstMatch(long mask) {
    return Long.numberOfTrailingZeros(mask) >>> 3;
  }

  static long mix(long value) {
    long product = value * MULTIPLIER;
    return product ^ (product >>> 32);
  }

  /**
   * Returns the first index in {@code [from, to)} of the byte repeated in {@code pattern}, or else
   * {@code to}. May read up to a word past {@code to}.
   */
  public static int indexOf(byte[] bytes, int from, int to, long pattern) {
    return indexOfEither(bytes, from, to, pattern, pattern);
  }

  public static int indexOfEither(byte[] bytes, int from, int to, long one, long other) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = getLong(bytes, at);
      long found = matches(word, one) | matches(word, other);
      if (found != 0) {
        return Math.min(to, at + firstMatch(found));
      }
    }
    return to;
  }

  /**
   * Returns true only if {@code [from, to)} is all ASCII. May return a false negative at the very
   * end of an array.
   */
  public static boolean isAscii(byte[] bytes, int from, int to) {
    long all = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      all |= getLong(bytes, at);
    }
    if (at + Long.BYTES > bytes.length) {
      return false;
    }
    return ((all | (getLong(bytes, at) & ((1L << (Byte.SIZE * (to - at))) - 1))) & HIGH_BITS) == 0;
  }

  /** Compares two ranges as unsigned bytes. */
  public static int compare(
      byte[] left, int leftFrom, int leftLength, byte[] right, int rightFrom, int rightLength) {
    int common = Math.min(leftLength, rightLength);
    int at = 0;
    for (; at <= common - Long.BYTES; at += Long.BYTES) {
      long leftWord = getLong(left, leftFrom + at);
      long rightWord = getLong(right, rightFrom + at);
      if (leftWord != rightWord) {
        return Long.compareUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord));
      }
    }
    if (at < common && at > 0) {
      // The last word overlaps bytes that are already known to be equal.
      long leftWord = Long.reverseBytes(getLong(left, leftFrom + common - Long.BYTES));
      long rightWord = Long.reverseBytes(getLong(right, rightFrom + common - Long.BYTES));
      return leftWord == rightWord
          ? leftLength - rightLength
          : Long.compareUnsigned(leftWord, rightWord);
    }
    for (; at < common; at++) {
      if (left[leftFrom + at] != right[rightFrom + at]) {
        return Byte.compareUnsigned(left[leftFrom + at], right[rightFrom + at]);
      }
    }
    return leftLength - rightLength;
  }
}
