package dev.duroc.format;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.row.ByteArrays;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Finds the records of a {@link FileRange} and the fields of each, eight bytes at a time. As in
 * Hadoop, a line ends at LF, CR or CR LF, and a byte order mark at the start is dropped.
 */
final class RecordScanner implements RecordSource {
  private static final long LINE_FEEDS = ByteArrays.repeat('\n');
  private static final long CARRIAGE_RETURNS = ByteArrays.repeat('\r');
  private static final int BYTE_ORDER_MARK = 0xBFBBEF;

  /**
   * A record this near the end of the file may be the last, since blank rows may follow the last
   * record.
   */
  private static final int TAIL_BYTES = 16 << 10;

  final FieldOffsets fields = new FieldOffsets();

  private final FileRange range;
  private final ScanContext context;
  private final ReadBuffer buffer;
  private final long endOffset;
  private final int fieldsWanted;
  private final byte delimiter;
  private final long delimiters;

  /**
   * The search pattern for quotes. In formats without quoting it is the pattern for line feeds, so
   * that it adds no matches.
   */
  private final long quotes;

  private final boolean skipsBlankLines;
  private final OptionSyntax options;

  private Consumer<Supplier<FirstLines>> firstLinesListener = firstLines -> {};
  private boolean started;
  private boolean headerPending;
  private int position;

  /** Creates a scanner that finds at least the first {@code fieldsWanted} fields of each record. */
  RecordScanner(FileRange range, FileFormat format, int fieldsWanted, ScanContext context) {
    FileFormat.Table table = format instanceof FileFormat.Table it ? it : null;
    this.range = range;
    this.context = context;
    this.fieldsWanted = format instanceof FileFormat.Lines ? 0 : fieldsWanted;
    this.delimiter =
        table != null
            ? (byte) table.dialect().delimiter()
            : format instanceof FileFormat.PigStorage storage ? storage.delimiter() : (byte) '\n';
    this.delimiters = ByteArrays.repeat(delimiter);
    this.quotes = table != null && table.dialect().quoted() ? ByteArrays.repeat('"') : LINE_FEEDS;
    this.skipsBlankLines = table != null && table.width() > 1;
    this.options = table == null ? OptionSyntax.ALL_TABLES : table.sniffResult().options();
    this.headerPending =
        table != null && table.header() && range.start() == 0 && range.rowRange().linesAbove() == 0;
    this.buffer = new ReadBuffer(range, context);
    this.endOffset = range.isBzip2Split() ? Long.MAX_VALUE : range.end();
  }

  @Override
  public FieldOffsets fields() {
    return fields;
  }

  @Override
  public String where() {
    return position().describe(context);
  }

  @Override
  public boolean mayBeLast() {
    return buffer.atEnd && buffer.limit - position < TAIL_BYTES;
  }

  @Override
  public boolean bordersLoneCarriageReturn() {
    byte[] bytes = fields.bytes;
    int end = fields.ends[fields.count - 1];
    byte before = fields.recordStart == 0 ? 0 : bytes[fields.recordStart - 1];
    boolean endsInOne = bytes[end] == '\r' && bytes[end + 1] != '\n';
    return endsInOne ? before == '\n' : before == '\r' && bytes[end] == '\n' && end < buffer.limit;
  }

  /** The file offset at which the current record starts. */
  long offset() {
    return buffer.offsetOf(fields.recordStart);
  }

  @Override
  public FilePosition position() {
    return FilePosition.in(range, offset());
  }

  @Override
  @CanIgnoreReturnValue
  public boolean next() {
    return nextBefore(endOffset);
  }

  /** Moves to the next record, if it starts before the file offset {@code limit}. */
  boolean nextBefore(long limit) {
    if (!started) {
      start();
    }
    while (buffer.offsetOf(position) < limit && read(quotes)) {
      boolean blank = fields.count == 1 && fields.isMissing(0);
      if (headerPending) {
        headerPending = blank;
      } else if (!(blank && skipsBlankLines)) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the next line, even if it belongs to a later range. */
  boolean nextPastRange() {
    return read(quotes);
  }

  /**
   * Sets a listener that is offered the file's first lines when the scan starts, if this range
   * contains them.
   */
  void setFirstLinesListener(Consumer<Supplier<FirstLines>> listener) {
    firstLinesListener = listener;
  }

  private void start() {
    started = true;
    slide(0);
    if (range.start() > 0 && !range.isBzip2Split()) {
      // The buffer starts one byte early; the line that contains this byte belongs to an earlier
      // range.
      read(LINE_FEEDS);
    } else if (range.start() == 0
        && buffer.limit >= 3
        && (ByteArrays.getInt(buffer.bytes, 0) & 0xFFFFFF) == BYTE_ORDER_MARK) {
      position = 3;
    }
    if (range.start() == 0 && buffer.limit > position) {
      firstLinesListener.accept(() -> FirstLines.of(range.file().name(), buffer, position));
    }
    for (long line = 0;
        range.start() == 0 && line < range.rowRange().linesAbove() && read(LINE_FEEDS); ) {
      line++;
    }
  }

  /** Finds the fields of the record at {@link #position}, and moves past it. */
  @CanIgnoreReturnValue
  private boolean read(long quotePattern) {
    while (position < buffer.limit || !buffer.atEnd) {
      byte[] bytes = buffer.bytes;
      int end = split(bytes, quotePattern);
      fields.hasQuotes = bytes[end] == '"';
      if (fields.hasQuotes) {
        end = QuotedRecordScanner.split(buffer, delimiter, fields);
      }
      // After a carriage return the next byte must be buffered too, in case it is a line feed.
      if (end + 1 < buffer.limit || buffer.atEnd) {
        if (fields.hasQuotes && !QuotedRecordScanner.unquote(bytes, fields)) {
          throw ScanErrors.badQuotes(where(), options);
        }
        position = end + (bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 1);
        return true;
      }
      slide(position);
      position = 0;
    }
    return false;
  }

  private void slide(int keepFrom) {
    buffer.slide(keepFrom);
    fields.bytes = buffer.bytes;
  }

  /**
   * Records the delimiters up to the first line break or quote, and returns the position of that
   * character.
   */
  private int split(byte[] bytes, long quotePattern) {
    FieldOffsets found = fields;
    found.recordStart = position;
    int count = 0;
    int at = position;
    long stops = 0;
    for (; stops == 0 && count < fieldsWanted; at += Long.BYTES) {
      long word = ByteArrays.getLong(bytes, at);
      stops = stops(word, quotePattern);
      count = found.addEnds(count, at, ByteArrays.matches(word, delimiters) & ~stops & (stops - 1));
    }
    for (; stops == 0; at += Long.BYTES) {
      stops = stops(ByteArrays.getLong(bytes, at), quotePattern);
    }
    int end = at - Long.BYTES + ByteArrays.firstMatch(stops);
    found.ends[count] = end;
    found.count = count + 1;
    return end;
  }

  /**
   * Marks the line breaks and quotes of a word. Most words fail one test for the bytes from LF to
   * CR.
   */
  private static long stops(long word, long quotePattern) {
    long stops = quotePattern == LINE_FEEDS ? 0 : ByteArrays.matches(word, quotePattern);
    return ByteArrays.inRange(word, '\n', '\r') == 0
        ? stops
        : stops | ByteArrays.matches(word, LINE_FEEDS) | ByteArrays.matches(word, CARRIAGE_RETURNS);
  }

  @Override
  public void close() {
    buffer.close();
  }
}
