package dev.duroc.format;

import java.util.Arrays;

/** Where the fields of the current record lie in a {@link FileWindow}. */
final class Fields {
  /** The position of the delimiter or line break after each field. */
  int[] ends = new int[32];

  int count;
  int recordStart;

  /** Whether a quote occurs in the record. Only then are the arrays below in use. */
  boolean hasQuotes;

  int[] contentStarts = new int[32];
  int[] contentEnds = new int[32];

  /** Makes room for the most fields that can end in one word. */
  void reserveWord() {
    if (count + Long.BYTES + 1 > ends.length) {
      ends = Arrays.copyOf(ends, 2 * ends.length);
      contentStarts = Arrays.copyOf(contentStarts, ends.length);
      contentEnds = Arrays.copyOf(contentEnds, ends.length);
    }
  }

  int start(int field) {
    return hasQuotes ? contentStarts[field] : rawStart(field);
  }

  int end(int field) {
    return hasQuotes ? contentEnds[field] : ends[field];
  }

  /** Whether the record has no such field, or has nothing in it, not even quotes. */
  boolean isMissing(int field) {
    return field >= count || rawStart(field) == ends[field];
  }

  int rawStart(int field) {
    return field == 0 ? recordStart : ends[field - 1] + 1;
  }
}
