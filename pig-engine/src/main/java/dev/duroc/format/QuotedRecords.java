package dev.duroc.format;

import dev.duroc.row.Words;

/**
 * Splits the records that hold a quote. A field that starts with one runs to the closing quote,
 * over delimiters and line breaks, and {@code ""} inside it is one quote. Elsewhere a quote is just
 * text.
 */
final class QuotedRecords {
  static final long QUOTES = Words.repeat('"');
  private static final long LINE_FEEDS = Words.repeat('\n');

  private QuotedRecords() {}

  /** Finds where each field ends, quotes included, and returns where the record does. */
  static int split(FileWindow window, byte delimiter, Fields fields) {
    byte[] bytes = window.bytes;
    int at = fields.recordStart;
    fields.count = 0;
    while (true) {
      if (bytes[at] == '"') {
        at = pastQuotes(bytes, at, window.limit);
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
      at = Words.indexOf(bytes, at + 1, limit, QUOTES);
      at++;
    }
    return Math.min(at, limit);
  }

  /** Strips each field's quotes in place, and says whether they were all well formed. */
  static boolean unquote(byte[] bytes, Fields fields) {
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

  /** Returns the content's new end, or -1 unless the first lone quote is at {@code closing}. */
  private static int unescape(byte[] bytes, int start, int closing, Fields fields) {
    if (closing < start || bytes[closing] != '"') {
      return -1;
    }
    int end = Words.indexOfEither(bytes, start, closing, QUOTES, LINE_FEEDS);
    if (end < closing && bytes[end] == '\n') {
      fields.spansLines = true;
      end = Words.indexOf(bytes, end, closing, QUOTES);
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
