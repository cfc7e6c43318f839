package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Finds record boundaries in the middle of a CSV file, whose quoted fields may contain line breaks.
 *
 * <p>Only an odd-length run of quotes changes whether the text is inside a quoted field. After a
 * delimiter or a line break, such a run opens or closes a field. After anything else it either
 * closes a field or is plain text, so the text after it is outside quotes whatever came before. The
 * state at any offset therefore depends only on the quotes since the last run of that second kind,
 * which is nearby in a file that uses quotes.
 */
public final class CsvSplitBoundaries {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int TAIL_BYTES = 1 << 12;

  /**
   * How a span of text changes the state of being inside or outside quotes.
   *
   * @param resets whether the state after the span is independent of the state before it
   * @param inside if so, whether the state after it is inside quotes; if not, whether the span
   *     inverts the state
   */
  private record Transition(boolean resets, boolean inside) {}

  /** The state transition over the lines that start in a range, and the offset of the next line. */
  public static final class QuoteSummary {
    private final Transition transition;
    private final long end;

    private QuoteSummary(Transition transition, long end) {
      this.transition = transition;
      this.end = end;
    }

    public ByteArrayBuilder write() {
      ByteArrayBuilder bytes = new ByteArrayBuilder();
      bytes.putByte(transition.resets ? 1 : 0);
      bytes.putByte(transition.inside ? 1 : 0);
      bytes.putLong(end);
      return bytes;
    }

    public static QuoteSummary read(byte[] bytes) {
      return new QuoteSummary(
          new Transition(bytes[0] == 1, bytes[1] == 1), ByteArrays.getLong(bytes, 2));
    }
  }

  private final InputFile file;
  private final byte delimiter;
  private final ScanContext context;

  private CsvSplitBoundaries(InputFile file, byte delimiter, ScanContext context) {
    this.file = file;
    this.delimiter = delimiter;
    this.context = context;
  }

  /** Scans the quotes of a range whose boundaries may be at any byte. */
  public static QuoteSummary summarize(FileRange range, FileFormat format, ScanContext context) {
    InputFile file = range.file();
    long from =
        range.start() == 0
            ? FileSplitter.firstRow(file, range.rowRange(), format, context)
            : FileSplitter.firstLine(file, range.rowRange(), range.start(), context);
    long to = FileSplitter.firstLine(file, range.rowRange(), range.end(), context);
    CsvSplitBoundaries boundaries =
        new CsvSplitBoundaries(
            file, (byte) FileSplitter.multilineDelimiter(format).orElseThrow(), context);
    Transition tail = boundaries.transitionOver(Math.max(from, to - TAIL_BYTES), to);
    return new QuoteSummary(tail.resets() ? tail : boundaries.transitionOver(from, to), to);
  }

  /**
   * Moves each boundary between ranges to the start of the next line, and removes it if that is
   * inside quotes.
   *
   * @param summaries one for each range that is not the last of its file
   */
  static List<FileRange> alignToRecords(List<FileRange> ranges, List<QuoteSummary> summaries) {
    List<FileRange> aligned = new ArrayList<>();
    Iterator<QuoteSummary> remaining = summaries.iterator();
    long start = 0;
    boolean inside = false;
    for (FileRange range : ranges) {
      if (range.reachesEnd()) {
        aligned.add(new FileRange(range.file(), range.rowRange(), start, range.end()));
        start = 0;
        inside = false;
        continue;
      }
      QuoteSummary summary = remaining.next();
      inside =
          summary.transition.resets()
              ? summary.transition.inside()
              : inside != summary.transition.inside();
      if (!inside && start < summary.end && summary.end < range.file().size()) {
        aligned.add(new FileRange(range.file(), range.rowRange(), start, summary.end));
        start = summary.end;
      }
    }
    return aligned;
  }

  /**
   * Returns the state transition over a span that ends at the end of a line. Quotes at its start
   * are assumed to follow a line break.
   */
  private Transition transitionOver(long from, long to) {
    Transition transition = new Transition(false, false);
    byte[] block = new byte[(int) Math.min(BLOCK_BYTES, to - from) + Long.BYTES];
    byte previous = '\n';
    boolean odd = false;
    try (InputStream text = context.inputs().open(file, from)) {
      for (long left = to - from; left > 0; left -= BLOCK_BYTES) {
        context.checkCancelled();
        int length = text.readNBytes(block, 0, (int) Math.min(BLOCK_BYTES, left));
        for (int at = 0; at < length; at++) {
          if (block[at] == '"') {
            odd = !odd;
            continue;
          } else if (odd) {
            boolean startsField = previous == delimiter || previous == '\n' || previous == '\r';
            transition =
                startsField
                    ? new Transition(transition.resets(), !transition.inside())
                    : new Transition(true, false);
            odd = false;
          }
          at = ByteArrays.indexOf(block, at, length, QuotedRecordScanner.QUOTES) - 1;
          previous = block[at];
        }
      }
    } catch (IOException e) {
      throw ScanErrors.unreadable(file, e);
    }
    return transition;
  }
}
