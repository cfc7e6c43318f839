package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.records.CsvRecordReader;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole file with Commons CSV, for what the byte scanner does not support: other encodings,
 * other quote characters, escapes and footers.
 */
final class CommonsCsvSource implements RecordSource {
  private final FileRange range;
  private final FileFormat.Table table;
  private final ScanContext context;
  private final FieldPacker fieldPacker;
  private final CsvRecordReader records;
  private final List<@Nullable String> blankLine;
  private boolean headerPending;

  CommonsCsvSource(FileRange range, FileFormat.Table table, ScanContext context) {
    this.range = range;
    this.table = table;
    this.context = context;
    this.fieldPacker = new FieldPacker(table.dialect().nullText());
    this.blankLine = Collections.singletonList(table.dialect().nullText().isEmpty() ? null : "");
    long above = range.rowRange().linesAbove();
    this.headerPending = table.header() && above == 0;
    try {
      this.records = new CsvRecordReader(range.openText(context), above, table.dialect(), false);
    } catch (IOException e) {
      throw ScanErrors.unreadable(range, e, table.sniffResult().options(), context);
    }
  }

  @Override
  public boolean next() {
    try {
      for (List<@Nullable String> values;
          records.lastLine() < range.rowRange().lastLine() && (values = records.next()) != null; ) {
        context.checkCancelled();
        boolean blank = values.equals(blankLine);
        if (records.line() > range.rowRange().lastLine()) {
          return false;
        } else if (headerPending) {
          headerPending = blank;
        } else if (!blank || table.width() == 1) {
          fieldPacker.pack(values);
          fieldPacker.fields.spansLines = records.lastLine() > records.line();
          return true;
        }
      }
      return false;
    } catch (CsvRecordReader.UnpairedQuotesException e) {
      throw ScanErrors.badQuotes(where(), table.sniffResult().options());
    } catch (IOException e) {
      throw ScanErrors.unreadable(range, e, table.sniffResult().options(), context);
    }
  }

  @Override
  public FieldOffsets fields() {
    return fieldPacker.fields;
  }

  @Override
  public String where() {
    return range.file().name() + ":" + records.line();
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw ScanErrors.unreadable(range, e, table.sniffResult().options(), context);
    }
  }
}
