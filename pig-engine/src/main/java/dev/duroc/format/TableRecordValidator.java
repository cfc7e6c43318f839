package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.sniffer.TrailingRows;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.RecordPredicates;

/**
 * Holds the records of a SQL table's delimited file to its width, skips blank ones and comments,
 * and looks for what the table's first rows could not show.
 */
final class TableRecordValidator {
  private final RecordSource records;
  private final FieldOffsets encoder;
  private final FileFormat.Table table;
  private final FileRange range;
  private final ScanContext context;
  private final OptionSyntax options;
  private final boolean watchesForFooter;
  private final TrailingRows trailingRows = new TrailingRows();
  private long count;
  private boolean watchesForStrayQuotes;
  private boolean warnedOfBlankRow;
  private boolean warnedOfComment;

  TableRecordValidator(
      RecordSource records, FileFormat.Table table, FileRange range, ScanContext context) {
    this.records = records;
    this.encoder = records.encoder();
    this.table = table;
    this.range = range;
    this.context = context;
    this.options = table.sniffResult().options();
    this.watchesForFooter =
        table.sniffResult().provisional() && checks(SniffResult.Check.FOOTER) && range.reachesEnd();
    this.watchesForStrayQuotes = checks(SniffResult.Check.STRAY_QUOTES);
  }

  boolean next() {
    while (records.next()) {
      boolean fits = encoder.count == table.width() || endsInSpareDelimiter();
      if ((table.skipsBlankRows() || (!fits && encoder.count == 1)) && encoder.areBlank()) {
        warnOfBlankRow();
      } else if (fits || keepsMisfit()) {
        if (encoder.hasQuotes && encoder.spansLines && watchesForStrayQuotes) {
          checkQuotes();
        }
        count++;
        if (watchesForFooter && records.mayBeLast()) {
          trailingRows.add(encoder.toList());
        }
        return true;
      }
    }
    if (trailingRows.mayBeFooter(count)) {
      throw ScanErrors.footerLike(range, options);
    }
    return false;
  }

  private boolean checks(SniffResult.Check check) {
    return table.sniffResult().checks().contains(check);
  }

  private boolean endsInSpareDelimiter() {
    return table.trailingDelimiter()
        && encoder.count == table.width() + 1
        && encoder.areBlankFrom(table.width());
  }

  /** Whether a record of another width is a row. It is an error unless it is that or a comment. */
  private boolean keepsMisfit() {
    if (checks(SniffResult.Check.COMMENTS) && RecordPredicates.isComment(encoder.toList())) {
      if (!warnedOfComment) {
        warnedOfComment = true;
        context
            .badValues()
            .warn(
                ScanErrors.skippedComments(
                    range, RecordPredicates.commentPrefix(encoder.toList()), options));
      }
      return false;
    } else if (encoder.count > table.width() || !table.dialect().nullPadding()) {
      throw ScanErrors.withDoubts(ScanErrors.wrongWidth(records, table), records.where(), table);
    }
    return true;
  }

  private void checkQuotes() {
    char delimiter = table.dialect().delimiter();
    if (RecordPredicates.joinsRows(encoder.toList(), delimiter, table.width())) {
      if (delimiter == '\t' && table.sniffResult().provisional()) {
        // A survey of every row will read the quotes as text.
        throw ScanErrors.joinedRows(ErrorCode.MALFORMED_FILE, range, options).toException();
      }
      watchesForStrayQuotes = false;
      context.badValues().warn(ScanErrors.joinedRows(ErrorCode.ODD_FILE, range, options));
    }
  }

  /** A line of only delimiters could also be a row of NULLs. */
  private void warnOfBlankRow() {
    if (encoder.count > 1 && !warnedOfBlankRow) {
      warnedOfBlankRow = true;
      context.badValues().warn(ScanErrors.blankRows(range));
    }
  }
}
