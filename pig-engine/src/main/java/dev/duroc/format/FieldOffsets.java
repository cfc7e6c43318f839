package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.row.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The byte offsets of the fields of the current record. */
final class FieldOffsets {
  /** The buffer that the offsets refer to. */
  byte[] bytes = new byte[0];

  /** The position of the delimiter or line break after each field. */
  int[] ends = new int[32];

  int count;
  int recordStart;

  /**
   * Whether the record contains a quote. Only then are {@link #contentStarts} and {@link
   * #contentEnds} in use.
   */
  boolean hasQuotes;

  /** Whether a quoted field contains a line feed. Valid only if {@link #hasQuotes} is set. */
  boolean spansLines;

  int[] contentStarts = new int[32];
  int[] contentEnds = new int[32];

  /** Ensures capacity for as many more fields as can end in one 8-byte word. */
  void reserveWord() {
    reserveWord(count);
  }

  /**
   * Adds to the first {@code known} ends those that a mask marks in the word at {@code at}, and
   * returns their new number. It writes two whether or not it has them, since a branch would be
   * mispredicted.
   */
  int addEnds(int known, int at, long mask) {
    reserveWord(known);
    long second = mask & (mask - 1);
    ends[known] = at + ByteArrays.firstMatch(mask);
    ends[known + 1] = at + ByteArrays.firstMatch(second);
    int next = known + 2;
    for (long rest = second & (second - 1); rest != 0; rest &= rest - 1) {
      ends[next++] = at + ByteArrays.firstMatch(rest);
    }
    return known + (int) (((mask >>> 7) * ByteArrays.repeat(1)) >>> 56);
  }

  private void reserveWord(int known) {
    if (known + Long.BYTES + 1 > ends.length) {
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

  /** Whether the field is absent from the record, or is empty and unquoted. */
  boolean isMissing(int field) {
    return field >= count || rawStart(field) == ends[field];
  }

  int rawStart(int field) {
    return field == 0 ? recordStart : ends[field - 1] + 1;
  }

  /** Whether a field is exactly {@code text}, unquoted, or is absent from the record. */
  boolean is(int field, byte[] text) {
    return field >= count
        || Arrays.equals(bytes, rawStart(field), ends[field], text, 0, text.length);
  }

  boolean areBlank() {
    return areBlankFrom(0);
  }

  /** Whether the fields from {@code first} onwards contain only spaces and tabs. */
  boolean areBlankFrom(int first) {
    for (int field = first; field < count; field++) {
      for (int at = start(field); at < end(field); at++) {
        if (bytes[at] != ' ' && bytes[at] != '\t') {
          return false;
        }
      }
    }
    return true;
  }

  List<@Nullable String> toList() {
    List<@Nullable String> texts = new ArrayList<>();
    for (int field = 0; field < count; field++) {
      texts.add(
          isMissing(field)
              ? null
              : new String(bytes, start(field), end(field) - start(field), UTF_8));
    }
    return texts;
  }
}
