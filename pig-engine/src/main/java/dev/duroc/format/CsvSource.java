package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.records.CsvRecords;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a whole file with Commons CSV: other encodings, other quotes, escapes and footers. */
final class CsvSource implements RecordSource {
  private final FileRange range;
  private final FileFormat.Table table;
  private final ScanContext context;
  private final Repacker repacker;
  private final CsvRecords records;
  private final List<@Nullable String> blankLine;
  private boolean headerAhead;

  CsvSource(FileRange range, FileFormat.Table table, ScanContext context) {
    this.range = range;
    this.table = table;
    this.context = context;
    this.repacker = new Repacker(table.dialect().nullText());
    this.blankLine = Collections.singletonList(table.dialect().nullText().isEmpty() ? null : "");
    long above = range.framing().linesAbove();
    this.headerAhead = table.header() && above == 0;
    try {
      this.records = new CsvRecords(range.openText(context), above, table.dialect(), false);
    } catch (IOException e) {
      throw TableErrors.unreadable(range, e, table.findings().options(), context);
    }
  }

  @Override
  public boolean next() {
    try {
      for (List<@Nullable String> values;
          records.lastLine() < range.framing().lastLine() && (values = records.next()) != null; ) {
        context.checkCancelled();
        boolean blank = values.equals(blankLine);
        if (records.line() > range.framing().lastLine()) {
          return false;
        } else if (headerAhead) {
          headerAhead = blank;
        } else if (!blank || table.width() == 1) {
          repacker.pack(values);
          repacker.fields.spansLines = records.lastLine() > records.line();
          return true;
        }
      }
      return false;
    } catch (CsvRecords.BadQuotes e) {
      throw TableErrors.badQuotes(where(), table.findings().options());
    } catch (IOException e) {
      throw TableErrors.unreadable(range, e, table.findings().options(), context);
    }
  }

  @Override
  public Fields fields() {
    return repacker.fields;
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
      throw TableErrors.unreadable(range, e, table.findings().options(), context);
    }
  }
}
