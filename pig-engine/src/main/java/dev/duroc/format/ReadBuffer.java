package dev.duroc.format;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A sliding buffer over the file being read. A sentinel line feed always follows the last byte,
 * with enough padding to read an 8-byte word there, so that a search for the end of a line needs no
 * bounds check.
 */
final class ReadBuffer implements AutoCloseable {
  static final int MAX_RECORD_BYTES = 64 << 20;

  private static final int DEFAULT_BYTES = 256 << 10;
  private static final int PADDING = 2 * Long.BYTES;

  private final InputFile file;
  private final ScanContext context;
  private final InputStream stream;

  byte[] bytes;

  /** How many of {@link #bytes} come from the file. */
  int limit;

  /** Whether the file has nothing after {@link #limit}. */
  boolean atEnd;

  private long offset;

  /** Opens the file one byte before the range, unless the range is part of a bzip2 file. */
  ReadBuffer(FileRange range, ScanContext context) {
    this.file = range.file();
    this.context = context;
    this.offset = range.isBzip2Split() ? 0 : Math.max(0, range.start() - 1);
    this.bytes = new byte[(int) Math.min(DEFAULT_BYTES, 8 * file.size() + 8) + PADDING];
    try {
      this.stream =
          range.isBzip2Split()
              ? new Bzip2Lines(
                  context.inputs().open(file.asStored(), range.start()), range.start(), range.end())
              : context.inputs().open(file, offset);
    } catch (IOException e) {
      throw ScanErrors.unreadable(file, e);
    }
  }

  /** The offset in the file of {@code bytes[index]}. */
  long offsetOf(int index) {
    return offset + index;
  }

  /**
   * Moves the bytes from {@code keepFrom} onwards to the front, and fills the rest of the buffer
   * from the file.
   */
  void slide(int keepFrom) {
    context.checkCancelled();
    limit -= keepFrom;
    offset += keepFrom;
    System.arraycopy(bytes, keepFrom, bytes, 0, limit);
    if (limit >= MAX_RECORD_BYTES) {
      throw tooLong(file, offset);
    }
    if (limit > (bytes.length - PADDING) / 2) {
      bytes = Arrays.copyOf(bytes, Math.min(2 * limit, MAX_RECORD_BYTES) + PADDING);
    }
    try {
      int wanted = bytes.length - PADDING - limit;
      int count = stream.readNBytes(bytes, limit, wanted);
      limit += count;
      atEnd = count < wanted;
    } catch (IOException e) {
      throw ScanErrors.unreadable(file, e);
    }
    bytes[limit] = '\n';
  }

  static DurocException tooLong(InputFile file, long offset) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "a record is longer than 64 MB")
        .at(file.span())
        .because("it runs on from byte %d of `%s`".formatted(offset, file.name()))
        .fix("check that the file is text with line breaks, and that every quote is closed")
        .toException();
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      throw ScanErrors.unreadable(file, e);
    }
  }
}
