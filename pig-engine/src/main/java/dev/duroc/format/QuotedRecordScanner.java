package dev.duroc.format;

import dev.duroc.row.ByteArrays;

/**
 * Splits the records that hold a quote. A field that starts with one runs to the closing quote,
 * over delimiters and line breaks, and {@code ""} inside it is one quote. Elsewhere a quote is just
 * text.
 */
final class QuotedRecordScanner {
  static final long QUOTES = ByteArrays.repeat('"');
  private static final long LINE_FEEDS = ByteArrays.repeat('\n');

  private QuotedRecordScanner() {}

  /** Finds where each field ends, quotes included, and returns where the record does. */
  static int split(ReadBuffer window, byte delimiter, FieldOffsets encoder) {
    byte[] bytes = window.bytes;
    int at = encoder.recordStart;
    encoder.count = 0;
    while (true) {
      if (bytes[at] == '"') {
        at = pastQuotes(bytes, at, window.limit);
      }
      while (bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r') {
        at++;
      }
      encoder.reserveWord();
      encoder.ends[encoder.count++] = at;
      if (bytes[at] != delimiter) {
        return at;
      }
      at++;
    }
  }

  private static int pastQuotes(byte[] bytes, int opening, int limit) {
    int at = opening;
    while (at < limit && bytes[at] == '"') {
      at = ByteArrays.indexOf(bytes, at + 1, limit, QUOTES);
      at++;
    }
    return Math.min(at, limit);
  }

  /** Strips each field's quotes in place, and says whether they were all well formed. */
  static boolean unquote(byte[] bytes, FieldOffsets encoder) {
    encoder.spansLines = false;
    for (int field = 0; field < encoder.count; field++) {
      int start = encoder.rawStart(field);
      int end = encoder.ends[field];
      if (start < end && bytes[start] == '"') {
        end = unescape(bytes, ++start, end - 1, encoder);
        if (end < 0) {
          return false;
        }
      }
      encoder.contentStarts[field] = start;
      encoder.contentEnds[field] = end;
    }
    return true;
  }

  /** Returns the content's new end, or -1 unless the first lone quote is at {@code closing}. */
  private static int unescape(byte[] bytes, int start, int closing, FieldOffsets encoder) {
    if (closing < start || bytes[closing] != '"') {
      return -1;
    }
    int end = ByteArrays.indexOfEither(bytes, start, closing, QUOTES, LINE_FEEDS);
    if (end < closing && bytes[end] == '\n') {
      encoder.spansLines = true;
      end = ByteArrays.indexOf(bytes, end, closing, QUOTES);
    }
    for (int at = end; at < closing; at++) {
      if (bytes[at] == '"' && (++at == closing || bytes[at] != '"')) {
        return -1;
      }
      encoder.spansLines |= bytes[at] == '\n';
      bytes[end++] = bytes[at];
    }
    return end;
  }
}
