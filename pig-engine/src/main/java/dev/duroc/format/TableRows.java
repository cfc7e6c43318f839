package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.records.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the records of a SQL table's delimited file to its width, and passes over blank ones. */
final class TableRows {
  private final RecordSource records;
  private final Fields fields;
  private final FileFormat.Table table;
  private final FileRange range;
  private final ScanContext context;
  private final boolean watchesForFooter;
  private boolean footerLike;
  private boolean warned;

  TableRows(RecordSource records, FileFormat.Table table, FileRange range, ScanContext context) {
    this.records = records;
    this.fields = records.fields();
    this.table = table;
    this.range = range;
    this.context = context;
    this.watchesForFooter =
        table.findings().provisional() && table.skipsBlankRows() && range.end() == Long.MAX_VALUE;
  }

  boolean next() {
    while (records.next()) {
      boolean fits = fields.count == table.width() || endsInSpareDelimiter();
      if ((table.skipsBlankRows() || (!fits && fields.count == 1)) && fields.areBlank()) {
        warnOfBlankRow();
      } else if (!fits) {
        throw TableErrors.wrongWidth(records.where(), fields.count, table);
      } else {
        footerLike = watchesForFooter && records.mayBeLast() && isFooterLike();
        return true;
      }
    }
    if (footerLike) {
      throw TableErrors.footerLike(range);
    }
    return false;
  }

  private boolean endsInSpareDelimiter() {
    return table.trailingDelimiter()
        && fields.count == table.width() + 1
        && fields.areBlankFrom(table.width());
  }

  private boolean isFooterLike() {
    List<@Nullable String> row = fields.toList();
    return Rows.totalLabel(row) >= 0 || (Rows.isRemark(row) && Rows.cell(row, 0).contains(" "));
  }

  /** A line of only delimiters could also be a row of NULLs. */
  private void warnOfBlankRow() {
    if (fields.count > 1 && !warned) {
      warned = true;
      context.badValues().warn(TableErrors.blankRows(range));
    }
  }
}
