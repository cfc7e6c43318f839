package dev.duroc.format;

import dev.duroc.algebra.FileFormat;

/** The records of a {@link FileRange}, one at a time, with their fields as UTF-8. */
interface RecordSource extends AutoCloseable {
  /** The byte scanner wherever it will do, and else a library. */
  static RecordSource open(
      FileRange range, FileFormat format, int fieldsWanted, ScanContext context) {
    if (format instanceof FileFormat.Json json) {
      return new JsonSource(range, json, fieldsWanted, context);
    } else if (format instanceof FileFormat.ExcelCsv csv) {
      return new ExcelCsvScanner(range, csv, fieldsWanted, context);
    }
    return format instanceof FileFormat.Table table
            && !FileSplitter.isSeekable(table, range.rowRange())
        ? new CommonsCsvSource(range, table, context)
        : new RecordScanner(range, format, fieldsWanted, context);
  }

  boolean next();

  /** The one object that describes each record in turn. */
  FieldOffsets encoder();

  /** Where the current record starts, such as {@code visits.csv:12}. */
  String where();

  /** The same, for a source of Pig Latin's, which puts off counting lines until it has to. */
  default FilePosition position() {
    throw new UnsupportedOperationException();
  }

  /** Whether a carriage return starts or ends the record, where other lines have line feeds. */
  default boolean bordersLoneCarriageReturn() {
    return false;
  }

  /** False only if many more records follow in the file. */
  default boolean mayBeLast() {
    return true;
  }

  @Override
  void close();
}
