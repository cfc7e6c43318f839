package dev.duroc.memory;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Counts 128-bit fingerprints, in a hash table with linear probing. Beyond a size, the table is a
 * mapped temporary file, so it needs no heap however many there are. Not thread-safe.
 */
public final class FingerprintMultiset {
  private static final int SLOT_BYTES = 2 * Long.BYTES + Integer.BYTES;
  private static final int SEGMENT_BITS = 24;
  private static final long MAX_HEAP_SLOTS = 1 << 19;

  /**
   * A slot is free if its first half is 0. One whose count has fallen to 0 stays until the table
   * grows.
   */
  private ByteBuffer[] segments = allocate(16);

  private long slots = 16;
  private long used;

  public int count(long high, long low) {
    long slot = find(nonZero(high), low);
    return segmentOf(slot).getInt(offsetOf(slot) + 2 * Long.BYTES);
  }

  /** Adds to a fingerprint's count, or subtracts from it, and returns the new count. */
  @CanIgnoreReturnValue
  public int add(long high, long low, int change) {
    if (used * 3 >= slots * 2) {
      grow();
    }
    long slot = find(nonZero(high), low);
    ByteBuffer segment = segmentOf(slot);
    int at = offsetOf(slot);
    if (segment.getLong(at) == 0) {
      segment.putLong(at, nonZero(high)).putLong(at + Long.BYTES, low);
      used++;
    }
    int count = segment.getInt(at + 2 * Long.BYTES) + change;
    segment.putInt(at + 2 * Long.BYTES, count);
    return count;
  }

  private long find(long high, long low) {
    for (long slot = low & (slots - 1); ; slot = (slot + 1) & (slots - 1)) {
      long first = segmentOf(slot).getLong(offsetOf(slot));
      if (first == 0
          || (first == high && segmentOf(slot).getLong(offsetOf(slot) + Long.BYTES) == low)) {
        return slot;
      }
    }
  }

  private void grow() {
    ByteBuffer[] old = segments;
    long live = 0;
    for (ByteBuffer segment : old) {
      for (int at = 0; at < segment.capacity(); at += SLOT_BYTES) {
        live += segment.getInt(at + 2 * Long.BYTES) == 0 ? 0 : 1;
      }
    }
    long size = LongMath.ceilingPowerOfTwo(Math.max(16, live * 2 + 1));
    segments = allocate(size);
    slots = size;
    used = 0;
    for (ByteBuffer segment : old) {
      for (int at = 0; at < segment.capacity(); at += SLOT_BYTES) {
        int count = segment.getInt(at + 2 * Long.BYTES);
        if (count != 0) {
          add(segment.getLong(at), segment.getLong(at + Long.BYTES), count);
        }
      }
    }
  }

  private ByteBuffer segmentOf(long slot) {
    return segments[(int) (slot >>> SEGMENT_BITS)];
  }

  private static int offsetOf(long slot) {
    return (int) (slot & ((1 << SEGMENT_BITS) - 1)) * SLOT_BYTES;
  }

  private static long nonZero(long high) {
    return high == 0 ? 1 : high;
  }

  private static ByteBuffer[] allocate(long slots) {
    if (slots <= MAX_HEAP_SLOTS) {
      return new ByteBuffer[] {ByteBuffer.allocate((int) slots * SLOT_BYTES)};
    }
    ByteBuffer[] segments = new ByteBuffer[(int) Math.max(1, slots >>> SEGMENT_BITS)];
    try (SpillFile file = new SpillFile(Path.of(System.getProperty("java.io.tmpdir")))) {
      Arrays.setAll(
          segments, unused -> file.mapZeros((int) Math.min(slots, 1 << SEGMENT_BITS) * SLOT_BYTES));
    }
    return segments;
  }
}
