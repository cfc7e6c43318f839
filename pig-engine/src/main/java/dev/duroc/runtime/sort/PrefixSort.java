package dev.duroc.runtime.sort;

import dev.duroc.row.ByteArrays;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.runtime.RecordCursor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A stable sort of records by keys from {@link SortKeyEncoder}. Five bytes of each key and the
 * record's number are packed into a long, and the longs are sorted. Each range of ties is then
 * sorted by the next five bytes.
 */
final class PrefixSort {
  private static final int NUMBER_BITS = 23;
  private static final int DIGIT_BYTES = 5;
  private static final int INSERTION_SORT_THRESHOLD = 8;
  private static final int RADIX = 1 << Byte.SIZE;

  static final int MAX_RECORDS = 1 << NUMBER_BITS;

  /** The entries in {@code [from, to)}, whose keys have the same first {@code depth} bytes. */
  private record Range(int from, int to, int depth) {}

  private final byte[] records;
  private final int[] offsets;
  private final long[] entries;
  private final long[] scratch;
  private final Deque<Range> unsorted = new ArrayDeque<>();

  private PrefixSort(byte[] records, int[] offsets, int count) {
    this.records = records;
    this.offsets = offsets;
    this.entries = new long[count];
    this.scratch = new long[count];
    Arrays.setAll(entries, number -> number);
  }

  /**
   * Returns the first {@code count} of {@code offsets}, sorted by the keys of the records that they
   * point to.
   */
  static int[] sort(byte[] records, int[] offsets, int count) {
    PrefixSort sort = new PrefixSort(records, offsets, count);
    sort.unsorted.push(new Range(0, count, 0));
    while (!sort.unsorted.isEmpty()) {
      sort.sortByDigit(sort.unsorted.pop());
    }
    int[] sorted = new int[count];
    Arrays.setAll(sorted, i -> sort.offsetOf(sort.entries[i]));
    return sorted;
  }

  private void sortByDigit(Range range) {
    long differing = 0;
    for (int i = range.from(); i < range.to(); i++) {
      long digit = digit(offsetOf(entries[i]), range.depth());
      entries[i] = digit << NUMBER_BITS | (entries[i] & (MAX_RECORDS - 1));
      differing |= entries[i] ^ entries[range.from()];
    }
    if (range.to() - range.from() < RADIX) {
      Arrays.sort(entries, range.from(), range.to());
    } else {
      for (int shift = NUMBER_BITS; shift < Long.SIZE - 1; shift += Byte.SIZE) {
        if ((differing >>> shift & (RADIX - 1)) != 0) {
          sortByByte(range.from(), range.to(), shift);
        }
      }
    }
    int from = range.from();
    for (int to = from + 1; to <= range.to(); to++) {
      if (to == range.to() || entries[to] >>> NUMBER_BITS != entries[from] >>> NUMBER_BITS) {
        if (to - from > 1) {
          breakTies(from, to, range.depth() + DIGIT_BYTES);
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
    // No key is a prefix of another, so if one has ended they are all equal.
    if (RecordCursor.keyLength(records, offsetOf(entries[from])) <= depth) {
      return;
    }
    if (to - from > INSERTION_SORT_THRESHOLD) {
      unsorted.push(new Range(from, to, depth));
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
