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
 * Finds where records start in the middle of a CSV file, whose line breaks may lie inside quotes.
 *
 * <p>Only a run of an odd number of quotes changes whether the text is inside a quoted field. After
 * a delimiter or a line break it opens a field or closes one. After anything else it either closes
 * one or is plain text, so the text is outside quotes whatever came before. The state at any point
 * thus follows from the quotes back to the last such run, which in a file that has quotes is near.
 */
public final class CsvSplitBoundaries {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int NEAR_BYTES = 1 << 12;

  /**
   * What a stretch of text does to the state.
   *
   * @param settles whether the state after it is the same whatever it was before
   * @param inside whether that state is inside quotes, or else whether the stretch turns it round
   */
  private record Effect(boolean settles, boolean inside) {}

  /** The effect of the lines that start in a range, and where the next line starts. */
  public static final class Survey {
    private final Effect effect;
    private final long end;

    private Survey(Effect effect, long end) {
      this.effect = effect;
      this.end = end;
    }

    public ByteArrayBuilder write() {
      ByteArrayBuilder bytes = new ByteArrayBuilder();
      bytes.putByte(effect.settles ? 1 : 0);
      bytes.putByte(effect.inside ? 1 : 0);
      bytes.putLong(end);
      return bytes;
    }

    public static Survey read(byte[] bytes) {
      return new Survey(new Effect(bytes[0] == 1, bytes[1] == 1), ByteArrays.getLong(bytes, 2));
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

  /** Looks at the quotes of a range that may have been cut anywhere. */
  public static Survey survey(FileRange range, FileFormat format, ScanContext context) {
    InputFile file = range.file();
    long from =
        range.start() == 0
            ? FileSplitter.firstRow(file, range.rowRange(), format, context)
            : FileSplitter.firstLine(file, range.rowRange(), range.start(), context);
    long to = FileSplitter.firstLine(file, range.rowRange(), range.end(), context);
    CsvSplitBoundaries starts =
        new CsvSplitBoundaries(
            file, (byte) FileSplitter.delimiterAmidQuotes(format).orElseThrow(), context);
    Effect near = starts.effectOf(Math.max(from, to - NEAR_BYTES), to);
    return new Survey(near.settles() ? near : starts.effectOf(from, to), to);
  }

  /**
   * Moves each cut between ranges to the next line, and drops it if that is inside quotes.
   *
   * @param surveys one for each range that is not the last of its file
   */
  static List<FileRange> mend(List<FileRange> ranges, List<Survey> surveys) {
    List<FileRange> mended = new ArrayList<>();
    Iterator<Survey> surveyed = surveys.iterator();
    long start = 0;
    boolean inside = false;
    for (FileRange range : ranges) {
      if (range.reachesEnd()) {
        mended.add(new FileRange(range.file(), range.rowRange(), start, range.end()));
        start = 0;
        inside = false;
        continue;
      }
      Survey survey = surveyed.next();
      inside = survey.effect.settles() ? survey.effect.inside() : inside != survey.effect.inside();
      if (!inside && start < survey.end && survey.end < range.file().size()) {
        mended.add(new FileRange(range.file(), range.rowRange(), start, survey.end));
        start = survey.end;
      }
    }
    return mended;
  }

  /**
   * The effect of a stretch that ends a line. Quotes at its start are taken to follow a line break.
   */
  private Effect effectOf(long from, long to) {
    Effect effect = new Effect(false, false);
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
            effect =
                startsField
                    ? new Effect(effect.settles(), !effect.inside())
                    : new Effect(true, false);
            odd = false;
          }
          at = ByteArrays.indexOf(block, at, length, QuotedRecordScanner.QUOTES) - 1;
          previous = block[at];
        }
      }
    } catch (IOException e) {
      throw ScanErrors.unreadable(file, e);
    }
    return effect;
  }
}
