package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Framing;
import dev.duroc.storage.InputFile;
import java.util.ArrayList;
import java.util.List;

/** Cuts a file into ranges that tasks can read independently. */
public final class FileRanges {
  /** The first range must reach past a byte order mark. */
  private static final long SHORTEST = 4;

  private FileRanges() {}

  /** Ranges of about {@code targetBytes} that together hold every record once, in order. */
  public static List<FileRange> of(
      InputFile file, Framing framing, FileFormat format, long targetBytes, ScanContext context) {
    List<FileRange> ranges = new ArrayList<>();
    long start = 0;
    if (file.splittable() && file.size() > targetBytes && isSeekable(format, framing)) {
      for (long cut : cuts(file, framing, format, Math.max(SHORTEST, targetBytes), context)) {
        ranges.add(new FileRange(file, framing, start, cut));
        start = cut;
      }
    }
    ranges.add(new FileRange(file, framing, start, Long.MAX_VALUE));
    return ranges;
  }

  /** Whether the byte scanner can find a file's records, and so start in the middle of it. */
  static boolean isSeekable(FileFormat format, Framing framing) {
    return framing.isSeekable()
        && !(format instanceof FileFormat.Table table && !table.dialect().isStandard())
        && !(format instanceof FileFormat.Json json && !json.linewise());
  }

  private static List<Long> cuts(
      InputFile file, Framing framing, FileFormat format, long step, ScanContext context) {
    List<Long> cuts = new ArrayList<>();
    if (framing.linesAbove() > 0
        || (format instanceof FileFormat.Table table
            && (table.dialect().quoted() || table.header()))) {
      // A line break may lie inside quotes, and blank lines may precede the header, which only
      // reading from the start can tell.
      FileRange whole = new FileRange(file, framing, 0, Long.MAX_VALUE);
      try (RecordScanner records =
          new RecordScanner(
              whole,
              format instanceof FileFormat.Json ? new FileFormat.Lines() : format,
              0,
              context)) {
        long next = step;
        while (records.next()) {
          if (records.offset() >= next) {
            cuts.add(records.offset());
            next = records.offset() + step;
          }
        }
      }
    } else {
      for (long cut = step; cut < file.size(); cut += step) {
        cuts.add(cut);
      }
    }
    return cuts;
  }
}
