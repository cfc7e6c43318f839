package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records of a file as piggybank's CSVExcelStorage does. Any text is accepted: a quote
 * opens a quoted section wherever it appears, and text after the closing quote still belongs to the
 * field.
 */
final class ExcelCsvScanner implements RecordSource {
  /** The parser's state within a field. */
  private enum State {
    PLAIN,
    QUOTED,
    /**
     * After a closing quote. Another quote reopens the quoted section, and is kept in the value.
     */
    CLOSED
  }

  private final FileFormat.ExcelCsv format;
  private final RecordScanner lines;
  private final int fieldsWanted;
  private final long delimiters;
  private final byte @Nullable [] header;
  private final FieldOffsets fields = new FieldOffsets();
  private final ByteArrayBuilder record = new ByteArrayBuilder();
  private final FileRange range;
  private long offset;
  private State state = State.PLAIN;

  /**
   * The field so far is {@code [start, written)}. Quotes are removed in place, behind {@code read}.
   */
  private int start;

  private int written;
  private int read;

  ExcelCsvScanner(
      FileRange range, FileFormat.ExcelCsv format, int fieldsWanted, ScanContext context) {
    // If a record may span lines, all its fields must be scanned to find where it ends.
    this.fieldsWanted = format.multiline() ? ScanSpec.UNLIMITED : fieldsWanted;
    this.range = range;
    this.format = format;
    this.delimiters = ByteArrays.repeat(format.delimiter());
    this.header = format.skipsHeader() ? firstLine(range, context) : null;
    this.lines = new RecordScanner(range, new FileFormat.Lines(), 0, context);
    fields.hasQuotes = true;
    if (header != null && range.start() == 0) {
      lines.next();
    }
  }

  private static byte @Nullable [] firstLine(FileRange range, ScanContext context) {
    FileRange whole = new FileRange(range.file(), range.rowRange(), 0, Long.MAX_VALUE);
    try (RecordScanner first = new RecordScanner(whole, new FileFormat.Lines(), 0, context)) {
      return first.next()
          ? Arrays.copyOfRange(first.fields.bytes, first.fields.start(0), first.fields.end(0))
          : null;
    }
  }

  @Override
  public boolean next() {
    // A line that repeats the header is skipped too.
    if (!lines.next() || (header != null && lines.fields.is(0, header) && !lines.next())) {
      return false;
    }
    offset = lines.offset();
    record.clear();
    fields.count = 0;
    state = State.PLAIN;
    start = 0;
    written = 0;
    read = 0;
    while (appendLine() && format.multiline()) {
      if (!lines.nextPastRange()) {
        return false;
      } else if (record.size() > ReadBuffer.MAX_RECORD_BYTES) {
        throw ReadBuffer.tooLong(range.file(), offset);
      }
      record.putByte('\n');
    }
    endField();
    return true;
  }

  /** Appends the current line to the record, and returns whether the line ends inside quotes. */
  private boolean appendLine() {
    FieldOffsets line = lines.fields;
    record.put(line.bytes, line.start(0), line.end(0) - line.start(0));
    record.reserve(Long.BYTES);
    byte[] bytes = record.bytes();
    fields.bytes = bytes;
    int end = record.size();
    while (read < end && fields.count < fieldsWanted) {
      byte next = bytes[read];
      if (next == '"') {
        quote(bytes, end);
      } else if (state != State.QUOTED && (next == format.delimiter() || next == '\n')) {
        endField();
      } else {
        int stop =
            state == State.QUOTED
                ? ByteArrays.indexOf(bytes, read, end, QuotedRecordScanner.QUOTES)
                : ByteArrays.indexOfEither(
                    bytes, read, end, QuotedRecordScanner.QUOTES, delimiters);
        keep(bytes, stop - read);
      }
    }
    return state != State.PLAIN;
  }

  private void quote(byte[] bytes, int end) {
    boolean doubled = read + 1 < end && bytes[read + 1] == '"';
    if (doubled && (state != State.PLAIN || written > start)) {
      keep(bytes, 1);
      read++;
    } else if (state == State.CLOSED) {
      keep(bytes, 1);
      state = State.QUOTED;
    } else {
      read++;
      state = state == State.PLAIN ? State.QUOTED : read == end ? State.PLAIN : State.CLOSED;
      if (written == start) {
        start = read;
        written = read;
      }
    }
  }

  private void keep(byte[] bytes, int count) {
    if (written != read) {
      System.arraycopy(bytes, read, bytes, written, count);
    }
    written += count;
    read += count;
  }

  private void endField() {
    fields.reserveWord();
    fields.contentStarts[fields.count] = start;
    fields.contentEnds[fields.count] = written;
    fields.ends[fields.count++] = read;
    state = State.PLAIN;
    start = ++read;
    written = read;
  }

  @Override
  public FieldOffsets fields() {
    return fields;
  }

  @Override
  public FilePosition position() {
    return FilePosition.in(range, offset);
  }

  @Override
  public String where() {
    return lines.where();
  }

  @Override
  public void close() {
    lines.close();
  }
}
