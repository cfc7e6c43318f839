package dev.duroc.runtime.sort;

import dev.duroc.row.ByteArrays;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.runtime.RecordCursor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Stably sorts records by their {@link SortKeyEncoder}. Five bytes of each key and the record's
 * number are packed into a long, the longs are sorted, and each stretch of ties goes on with the
 * next five.
 */
final class PrefixSort {
  private static final int NUMBER_BITS = 23;
  private static final int DIGIT_BYTES = 5;
  private static final int SHORT_STRETCH = 8;
  private static final int RADIX = 1 << Byte.SIZE;

  static final int MAX_RECORDS = 1 << NUMBER_BITS;

  /** Entries in {@code [from, to)} whose keys agree in their first {@code depth} bytes. */
  private record Stretch(int from, int to, int depth) {}

  private final byte[] records;
  private final int[] offsets;
  private final long[] entries;
  private final long[] scratch;
  private final Deque<Stretch> unsorted = new ArrayDeque<>();

  private PrefixSort(byte[] records, int[] offsets, int count) {
    this.records = records;
    this.offsets = offsets;
    this.entries = new long[count];
    this.scratch = new long[count];
    Arrays.setAll(entries, number -> number);
  }

  /** The first {@code count} of {@code offsets}, in the order of the records that they point at. */
  static int[] sort(byte[] records, int[] offsets, int count) {
    PrefixSort sort = new PrefixSort(records, offsets, count);
    sort.unsorted.push(new Stretch(0, count, 0));
    while (!sort.unsorted.isEmpty()) {
      sort.sortByDigit(sort.unsorted.pop());
    }
    int[] sorted = new int[count];
    Arrays.setAll(sorted, i -> sort.offsetOf(sort.entries[i]));
    return sorted;
  }

  private void sortByDigit(Stretch stretch) {
    long differing = 0;
    for (int i = stretch.from(); i < stretch.to(); i++) {
      long digit = digit(offsetOf(entries[i]), stretch.depth());
      entries[i] = digit << NUMBER_BITS | (entries[i] & (MAX_RECORDS - 1));
      differing |= entries[i] ^ entries[stretch.from()];
    }
    if (stretch.to() - stretch.from() < RADIX) {
      Arrays.sort(entries, stretch.from(), stretch.to());
    } else {
      for (int shift = NUMBER_BITS; shift < Long.SIZE - 1; shift += Byte.SIZE) {
        if ((differing >>> shift & (RADIX - 1)) != 0) {
          sortByByte(stretch.from(), stretch.to(), shift);
        }
      }
    }
    int from = stretch.from();
    for (int to = from + 1; to <= stretch.to(); to++) {
      if (to == stretch.to() || entries[to] >>> NUMBER_BITS != entries[from] >>> NUMBER_BITS) {
        if (to - from > 1) {
          breakTies(from, to, stretch.depth() + DIGIT_BYTES);
        }
        from = to;
      }
    }
  }

  /** One pass of a radix sort. */
  private void sortByByte(int from, int to, int shift) {
    int[] starts = new int[RADIX + 1];
    for (int i = from; i < to; i++) {
      starts[1 + ((int) (entries[i] >>> shift) & (RADIX - 1))]++;
    }
    for (int value = 1; value < RADIX; value++) {
      starts[value] += starts[value - 1];
    }
    for (int i = from; i < to; i++) {
      scratch[starts[(int) (entries[i] >>> shift) & (RADIX - 1)]++] = entries[i];
    }
    System.arraycopy(scratch, 0, entries, from, to - from);
  }

  private void breakTies(int from, int to, int depth) {
    // No key is the start of another, so if one has ended they are all equal.
    if (RecordCursor.keyLength(records, offsetOf(entries[from])) <= depth) {
      return;
    }
    if (to - from > SHORT_STRETCH) {
      unsorted.push(new Stretch(from, to, depth));
      return;
    }
    for (int next = from + 1; next < to; next++) {
      long entry = entries[next];
      int at = next;
      for (; at > from && compare(offsetOf(entries[at - 1]), offsetOf(entry), depth) > 0; at--) {
        entries[at] = entries[at - 1];
      }
      entries[at] = entry;
    }
  }

  private long digit(int offset, int depth) {
    int from = RecordCursor.keyOffset(offset) + depth;
    int available = RecordCursor.keyLength(records, offset) - depth;
    if (available >= Long.BYTES) {
      return Long.reverseBytes(ByteArrays.getLong(records, from))
          >>> (8 * (Long.BYTES - DIGIT_BYTES));
    }
    long digit = 0;
    for (int i = 0; i < DIGIT_BYTES; i++) {
      digit = digit << 8 | (i < available ? records[from + i] & 0xFF : 0);
    }
    return digit;
  }

  private int compare(int left, int right, int depth) {
    return ByteArrays.compare(
        records,
        RecordCursor.keyOffset(left) + depth,
        RecordCursor.keyLength(records, left) - depth,
        records,
        RecordCursor.keyOffset(right) + depth,
        RecordCursor.keyLength(records, right) - depth);
  }

  private int offsetOf(long entry) {
    return offsets[(int) entry & (MAX_RECORDS - 1)];
  }
}
