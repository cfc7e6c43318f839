package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import java.util.OptionalInt;

/** The records of a {@link FileRange}, one at a time, with their fields as UTF-8. */
interface RecordSource extends AutoCloseable {
  /**
   * Opens the byte scanner if it supports the format, and otherwise a reader based on a library.
   */
  static RecordSource open(
      FileRange range, FileFormat format, int fieldsWanted, ScanContext context) {
    if (format instanceof FileFormat.Json json) {
      return new JsonSource(range, json, fieldsWanted, context);
    } else if (format instanceof FileFormat.SerDe serDe) {
      OptionalInt delimiter = serDe.splitter().plainDelimiter();
      return delimiter.isEmpty()
          ? new SerDeSource(range, serDe, context)
          : new RecordScanner(
              range, new FileFormat.PigStorage((byte) delimiter.getAsInt()), fieldsWanted, context);
    } else if (format instanceof FileFormat.ExcelCsv csv) {
      return new ExcelCsvScanner(range, csv, fieldsWanted, context);
    }
    return format instanceof FileFormat.Table table
            && !FileSplitter.isSeekable(table, range.rowRange())
        ? new CommonsCsvSource(range, table, context)
        : new RecordScanner(range, format, fieldsWanted, context);
  }

  boolean next();

  /** The fields of the current record. The same object is reused for every record. */
  FieldOffsets fields();

  /** Where the current record starts, such as {@code visits.csv:12}. */
  String where();

  /**
   * Where the current record starts, with the counting of lines deferred. Only sources of Pig
   * Latin's formats support this.
   */
  default FilePosition position() {
    throw new UnsupportedOperationException();
  }

  /**
   * Whether a lone carriage return precedes or ends the record, in a file whose other lines end
   * with line feeds.
   */
  default boolean bordersLoneCarriageReturn() {
    return false;
  }

  /** Whether the current record may be the file's last. False only if many more records follow. */
  default boolean mayBeLast() {
    return true;
  }

  @Override
  void close();
}
