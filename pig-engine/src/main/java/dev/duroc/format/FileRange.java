package dev.duroc.format;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.RowRange;
import dev.duroc.records.TextDecoder;
import dev.duroc.storage.fs.FileBlock;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;

/**
 * A split of a file: the records that start at an offset in {@code [start, end)}, or, for a bzip2
 * file, the {@link Bzip2Lines} of those bytes.
 */
public record FileRange(InputFile file, RowRange rowRange, long start, long end)
    implements Serializable {
  public static FileRange whole(InputFile file, RowRange rowRange) {
    return new FileRange(file, rowRange, 0, Long.MAX_VALUE);
  }

  boolean reachesEnd() {
    return end == Long.MAX_VALUE;
  }

  /**
   * The preferred hosts for reading this range: those that store most of its bytes. A local file
   * has none.
   */
  public List<String> hosts() {
    return file.blocks().stream()
        .max(Comparator.comparingLong(block -> block.overlap(start, end)))
        .map(FileBlock::hosts)
        .orElse(ImmutableList.of());
  }

  /**
   * Whether this range is only a part of a bzip2 file. Offsets in its text are then relative to its
   * own first line.
   */
  boolean isBzip2Split() {
    return (start > 0 || end < Long.MAX_VALUE) && file.isBzip2();
  }

  /** Opens the whole file as text, positioned at its header or first row. */
  Reader openText(ScanContext context) throws IOException {
    return TextDecoder.open(
        context.inputs().open(file, 0),
        Charset.forName(rowRange.encoding()).newDecoder(),
        rowRange.linesAbove());
  }
}
