package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The records of a file as piggybank's CSVExcelStorage finds them. It takes any text: a quote opens
 * a quoted stretch wherever it stands, and what follows the closing quote still belongs to the
 * field.
 */
final class ExcelCsvScanner implements RecordSource {
  /** Where the text has got to in a field. */
  private enum State {
    PLAIN,
    QUOTED,
    /** After a closing quote. Another quote opens the stretch again, and is kept. */
    CLOSED
  }

  private final FileFormat.ExcelCsv format;
  private final RecordScanner lines;
  private final int fieldsWanted;
  private final long delimiters;
  private final byte @Nullable [] header;
  private final FieldOffsets encoder = new FieldOffsets();
  private final ByteArrayBuilder record = new ByteArrayBuilder();
  private final FileRange range;
  private long offset;
  private State state = State.PLAIN;

  /**
   * The field so far is {@code [start, written)}. Quotes are dropped in place, behind {@code read}.
   */
  private int start;

  private int written;
  private int read;

  ExcelCsvScanner(
      FileRange range, FileFormat.ExcelCsv format, int fieldsWanted, ScanContext context) {
    // Where a record may go on in the next line, only all its fields can tell whether it does.
    this.fieldsWanted = format.multiline() ? ScanSpec.UNLIMITED : fieldsWanted;
    this.range = range;
    this.format = format;
    this.delimiters = ByteArrays.repeat(format.delimiter());
    this.header = format.skipsHeader() ? firstLine(range, context) : null;
    this.lines = new RecordScanner(range, new FileFormat.Lines(), 0, context);
    encoder.hasQuotes = true;
    if (header != null && range.start() == 0) {
      lines.next();
    }
  }

  private static byte @Nullable [] firstLine(FileRange range, ScanContext context) {
    FileRange whole = new FileRange(range.file(), range.rowRange(), 0, Long.MAX_VALUE);
    try (RecordScanner first = new RecordScanner(whole, new FileFormat.Lines(), 0, context)) {
      return first.next()
          ? Arrays.copyOfRange(first.encoder.bytes, first.encoder.start(0), first.encoder.end(0))
          : null;
    }
  }

  @Override
  public boolean next() {
    // A line that repeats the header is passed over too.
    if (!lines.next() || (header != null && lines.encoder.is(0, header) && !lines.next())) {
      return false;
    }
    offset = lines.offset();
    record.clear();
    encoder.count = 0;
    state = State.PLAIN;
    start = 0;
    written = 0;
    read = 0;
    while (takeLine() && format.multiline()) {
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

  /** Adds the current line to the record, and says whether it ends inside quotes. */
  private boolean takeLine() {
    FieldOffsets line = lines.encoder;
    record.put(line.bytes, line.start(0), line.end(0) - line.start(0));
    record.reserve(Long.BYTES);
    byte[] bytes = record.bytes();
    encoder.bytes = bytes;
    int end = record.size();
    while (read < end && encoder.count < fieldsWanted) {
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
    encoder.reserveWord();
    encoder.contentStarts[encoder.count] = start;
    encoder.contentEnds[encoder.count] = written;
    encoder.ends[encoder.count++] = read;
    state = State.PLAIN;
    start = ++read;
    written = read;
  }

  @Override
  public FieldOffsets encoder() {
    return encoder;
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
