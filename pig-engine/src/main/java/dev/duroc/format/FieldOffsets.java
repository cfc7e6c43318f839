package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the fields of the current record lie. */
final class FieldOffsets {
  /** What the positions below are in. */
  byte[] bytes = new byte[0];

  /** The position of the delimiter or line break after each field. */
  int[] ends = new int[32];

  int count;
  int recordStart;

  /** Whether a quote occurs in the record. Only then are the arrays below in use. */
  boolean hasQuotes;

  /** Whether a quoted field holds a line feed. Set only along with {@link #hasQuotes}. */
  boolean spansLines;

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

  /** Whether a field is just these bytes, without quotes, or the record ends before it. */
  boolean is(int field, byte[] text) {
    return field >= count
        || Arrays.equals(bytes, rawStart(field), ends[field], text, 0, text.length);
  }

  boolean areBlank() {
    return areBlankFrom(0);
  }

  /** Whether the fields from one on hold nothing but spaces. */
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
