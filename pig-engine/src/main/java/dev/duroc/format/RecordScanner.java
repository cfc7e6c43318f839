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

  /** Room for the blank rows that may follow the last one. */
  private static final int LAST_BYTES = 16 << 10;

  final FieldOffsets encoder = new FieldOffsets();

  private final FileRange range;
  private final ScanContext context;
  private final ReadBuffer window;
  private final long endOffset;
  private final int fieldsWanted;
  private final byte delimiter;
  private final long delimiters;

  /** Stands in for the line feed in formats that have no quotes, so that it finds nothing new. */
  private final long quotes;

  private final boolean skipsBlankLines;
  private final OptionSyntax options;

  private Consumer<Supplier<FirstLines>> headReader = head -> {};
  private boolean started;
  private boolean headerAhead;
  private int position;

  /** A scanner that finds at least the first {@code fieldsWanted} fields of each record. */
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
    this.headerAhead =
        table != null && table.header() && range.start() == 0 && range.rowRange().linesAbove() == 0;
    this.window = new ReadBuffer(range, context);
    this.endOffset = range.isOfBlocks() ? Long.MAX_VALUE : range.end();
  }

  @Override
  public FieldOffsets encoder() {
    return encoder;
  }

  @Override
  public String where() {
    return position().describe(context);
  }

  @Override
  public boolean mayBeLast() {
    return window.atEnd && window.limit - position < LAST_BYTES;
  }

  @Override
  public boolean bordersLoneCarriageReturn() {
    byte[] bytes = encoder.bytes;
    int end = encoder.ends[encoder.count - 1];
    byte before = encoder.recordStart == 0 ? 0 : bytes[encoder.recordStart - 1];
    boolean endsInOne = bytes[end] == '\r' && bytes[end + 1] != '\n';
    return endsInOne ? before == '\n' : before == '\r' && bytes[end] == '\n' && end < window.limit;
  }

  /** Where the current record starts in the file. */
  long offset() {
    return window.offsetOf(encoder.recordStart);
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

  /** Moves to the next record, if that starts before an offset. */
  boolean nextBefore(long limit) {
    if (!started) {
      start();
    }
    while (window.offsetOf(position) < limit && read(quotes)) {
      boolean blank = encoder.count == 1 && encoder.isMissing(0);
      if (headerAhead) {
        headerAhead = blank;
      } else if (!(blank && skipsBlankLines)) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the next line, whichever range it belongs to. */
  boolean nextPastRange() {
    return read(quotes);
  }

  /** Offers the file's first lines to a reader when the scan starts, if the range has them. */
  void offerHeadTo(Consumer<Supplier<FirstLines>> reader) {
    headReader = reader;
  }

  private void start() {
    started = true;
    slide(0);
    if (range.start() > 0 && !range.isOfBlocks()) {
      // The window opens one byte early; the line that this byte is in belongs to an earlier range.
      read(LINE_FEEDS);
    } else if (range.start() == 0
        && window.limit >= 3
        && (ByteArrays.getInt(window.bytes, 0) & 0xFFFFFF) == BYTE_ORDER_MARK) {
      position = 3;
    }
    if (range.start() == 0 && window.limit > position) {
      headReader.accept(() -> FirstLines.of(range.file().name(), window, position));
    }
    for (long line = 0;
        range.start() == 0 && line < range.rowRange().linesAbove() && read(LINE_FEEDS); ) {
      line++;
    }
  }

  /** Finds the fields of the record at {@link #position}, and moves past it. */
  @CanIgnoreReturnValue
  private boolean read(long quotePattern) {
    while (position < window.limit || !window.atEnd) {
      byte[] bytes = window.bytes;
      int end = split(bytes, quotePattern);
      encoder.hasQuotes = bytes[end] == '"';
      if (encoder.hasQuotes) {
        end = QuotedRecordScanner.split(window, delimiter, encoder);
      }
      // A carriage return needs the byte after it too, in case that is a line feed.
      if (end + 1 < window.limit || window.atEnd) {
        if (encoder.hasQuotes && !QuotedRecordScanner.unquote(bytes, encoder)) {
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
    window.slide(keepFrom);
    encoder.bytes = window.bytes;
  }

  /** Notes the delimiters up to the first line break or quote, and returns where that is. */
  private int split(byte[] bytes, long quotePattern) {
    FieldOffsets found = encoder;
    found.recordStart = position;
    found.count = 0;
    int at = position;
    long stops = 0;
    for (; stops == 0 && found.count < fieldsWanted; at += Long.BYTES) {
      long word = ByteArrays.getLong(bytes, at);
      stops = stops(word, quotePattern);
      long cuts = ByteArrays.matches(word, delimiters) & ~stops & (stops - 1);
      if (cuts != 0) {
        found.reserveWord();
        do {
          found.ends[found.count++] = at + ByteArrays.firstMatch(cuts);
          cuts &= cuts - 1;
        } while (cuts != 0);
      }
    }
    for (; stops == 0; at += Long.BYTES) {
      stops = stops(ByteArrays.getLong(bytes, at), quotePattern);
    }
    int end = at - Long.BYTES + ByteArrays.firstMatch(stops);
    found.ends[found.count++] = end;
    return end;
  }

  private static long stops(long word, long quotePattern) {
    return ByteArrays.matches(word, LINE_FEEDS)
        | ByteArrays.matches(word, CARRIAGE_RETURNS)
        | ByteArrays.matches(word, quotePattern);
  }

  @Override
  public void close() {
    window.close();
  }
}
