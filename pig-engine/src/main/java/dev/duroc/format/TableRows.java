package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Findings;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.catalog.survey.LastRows;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.Rows;

/**
 * Holds the records of a SQL table's delimited file to its width, skips blank ones and comments,
 * and looks for what the table's first rows could not show.
 */
final class TableRows {
  private final RecordSource records;
  private final Fields fields;
  private final FileFormat.Table table;
  private final FileRange range;
  private final ScanContext context;
  private final OptionSyntax options;
  private final boolean watchesForFooter;
  private final LastRows lastRows = new LastRows();
  private long count;
  private boolean watchesForStrayQuotes;
  private boolean warnedOfBlankRow;
  private boolean warnedOfComment;

  TableRows(RecordSource records, FileFormat.Table table, FileRange range, ScanContext context) {
    this.records = records;
    this.fields = records.fields();
    this.table = table;
    this.range = range;
    this.context = context;
    this.options = table.findings().options();
    this.watchesForFooter =
        table.findings().provisional() && checks(Findings.Check.FOOTER) && range.reachesEnd();
    this.watchesForStrayQuotes = checks(Findings.Check.STRAY_QUOTES);
  }

  boolean next() {
    while (records.next()) {
      boolean fits = fields.count == table.width() || endsInSpareDelimiter();
      if ((table.skipsBlankRows() || (!fits && fields.count == 1)) && fields.areBlank()) {
        warnOfBlankRow();
      } else if (fits || keepsMisfit()) {
        if (fields.hasQuotes && fields.spansLines && watchesForStrayQuotes) {
          checkQuotes();
        }
        count++;
        if (watchesForFooter && records.mayBeLast()) {
          lastRows.add(fields.toList());
        }
        return true;
      }
    }
    if (lastRows.mayBeFooter(count)) {
      throw TableErrors.footerLike(range, options);
    }
    return false;
  }

  private boolean checks(Findings.Check check) {
    return table.findings().checks().contains(check);
  }

  private boolean endsInSpareDelimiter() {
    return table.trailingDelimiter()
        && fields.count == table.width() + 1
        && fields.areBlankFrom(table.width());
  }

  /** Whether a record of another width is a row. It is an error unless it is that or a comment. */
  private boolean keepsMisfit() {
    if (checks(Findings.Check.COMMENTS) && Rows.isComment(fields.toList())) {
      if (!warnedOfComment) {
        warnedOfComment = true;
        context
            .badValues()
            .warn(TableErrors.skippedComments(range, Rows.commentPrefix(fields.toList()), options));
      }
      return false;
    } else if (fields.count > table.width() || !table.dialect().nullPadding()) {
      throw TableErrors.withDoubts(TableErrors.wrongWidth(records, table), records.where(), table);
    }
    return true;
  }

  private void checkQuotes() {
    char delimiter = table.dialect().delimiter();
    if (Rows.joinsRows(fields.toList(), delimiter, table.width())) {
      if (delimiter == '\t' && table.findings().provisional()) {
        // A survey of every row will read the quotes as text.
        throw TableErrors.joinedRows(ErrorCode.MALFORMED_FILE, range, options).toException();
      }
      watchesForStrayQuotes = false;
      context.badValues().warn(TableErrors.joinedRows(ErrorCode.ODD_FILE, range, options));
    }
  }

  /** A line of only delimiters could also be a row of NULLs. */
  private void warnOfBlankRow() {
    if (fields.count > 1 && !warnedOfBlankRow) {
      warnedOfBlankRow = true;
      context.badValues().warn(TableErrors.blankRows(range));
    }
  }
}
