package dev.duroc.format;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileVersion;
import dev.duroc.algebra.RowRange;
import dev.duroc.records.TextDecoder;
import dev.duroc.storage.fs.FileBlock;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.InputStream;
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

  /** The number of the file's bytes that the range covers, as they are stored. */
  public long bytes() {
    return Math.max(0, Math.min(end, file.size()) - start);
  }

  /**
   * Whether what is read from the file may be kept for as long as it has the version that was
   * listed.
   */
  public boolean isSettled() {
    return file.version() != null && file.version().isSettled();
  }

  /** Whether a scan goes on if the file is appended to meanwhile. */
  public boolean mayGrow() {
    return file.version() != null && file.version().fingerprint() != null;
  }

  /** Returns this range, to be read only while the file is exactly as it was listed. */
  public FileRange ofExactVersion() {
    FileVersion version = file.version();
    return version == null
        ? this
        : new FileRange(file.withVersion(version.withFingerprint(null)), rowRange, start, end);
  }

  /**
   * Fails as a scan would if the session may not read the file, or it has changed since it was
   * listed.
   */
  public void checkReadable(ScanContext context) {
    try (InputStream content = context.inputs().open(file.asStored(), 0)) {
      content.readNBytes(1);
    } catch (IOException e) {
      throw ScanErrors.unreadable(file, e);
    }
  }
}
