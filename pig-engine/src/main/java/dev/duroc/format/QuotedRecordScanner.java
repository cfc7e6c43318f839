package dev.duroc.format;

import dev.duroc.row.ByteArrays;

/**
 * Splits records that contain a quote into fields. A field that starts with a quote extends to the
 * closing quote, across delimiters and line breaks, and {@code ""} inside it is an escaped quote.
 * Elsewhere a quote is ordinary text.
 */
final class QuotedRecordScanner {
  static final long QUOTES = ByteArrays.repeat('"');
  private static final long LINE_FEEDS = ByteArrays.repeat('\n');

  private QuotedRecordScanner() {}

  /** Finds where each field ends, quotes included, and returns the end of the record. */
  static int split(ReadBuffer buffer, byte delimiter, FieldOffsets fields) {
    byte[] bytes = buffer.bytes;
    int at = fields.recordStart;
    fields.count = 0;
    while (true) {
      if (bytes[at] == '"') {
        at = pastQuotes(bytes, at, buffer.limit);
      }
      while (bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r') {
        at++;
      }
      fields.reserveWord();
      fields.ends[fields.count++] = at;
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

  /** Strips each field's quotes in place, and returns whether they were all well formed. */
  static boolean unquote(byte[] bytes, FieldOffsets fields) {
    fields.spansLines = false;
    for (int field = 0; field < fields.count; field++) {
      int start = fields.rawStart(field);
      int end = fields.ends[field];
      if (start < end && bytes[start] == '"') {
        end = unescape(bytes, ++start, end - 1, fields);
        if (end < 0) {
          return false;
        }
      }
      fields.contentStarts[field] = start;
      fields.contentEnds[field] = end;
    }
    return true;
  }

  /**
   * Unescapes doubled quotes in place. Returns the content's new end, or -1 if the first unescaped
   * quote is not at {@code closing}.
   */
  private static int unescape(byte[] bytes, int start, int closing, FieldOffsets fields) {
    if (closing < start || bytes[closing] != '"') {
      return -1;
    }
    int end = ByteArrays.indexOfEither(bytes, start, closing, QUOTES, LINE_FEEDS);
    if (end < closing && bytes[end] == '\n') {
      fields.spansLines = true;
      end = ByteArrays.indexOf(bytes, end, closing, QUOTES);
    }
    for (int at = end; at < closing; at++) {
      if (bytes[at] == '"' && (++at == closing || bytes[at] != '"')) {
        return -1;
      }
      fields.spansLines |= bytes[at] == '\n';
      bytes[end++] = bytes[at];
    }
    return end;
  }
}
