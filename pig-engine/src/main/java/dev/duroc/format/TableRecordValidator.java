package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.sniffer.TrailingRows;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.RecordPredicates;

/**
 * Validates the records of a SQL table's delimited file. It checks the number of fields, skips
 * blank records and comments, and detects problems that the sample of first rows could not reveal.
 */
final class TableRecordValidator {
  private final RecordSource records;
  private final FieldOffsets fields;
  private final FileFormat.Table table;
  private final FileRange range;
  private final ScanContext context;
  private final OptionSyntax options;
  private final boolean watchesForFooter;
  private final TrailingRows trailingRows = new TrailingRows();
  private long count;
  private boolean watchesForStrayQuotes;
  private boolean watchesForSuspectRows;
  private boolean warnedOfBlankRow;
  private boolean warnedOfComment;

  TableRecordValidator(
      RecordSource records, FileFormat.Table table, FileRange range, ScanContext context) {
    this.records = records;
    this.fields = records.fields();
    this.table = table;
    this.range = range;
    this.context = context;
    this.options = table.sniffResult().options();
    this.watchesForFooter =
        table.sniffResult().provisional() && checks(SniffResult.Check.FOOTER) && range.reachesEnd();
    this.watchesForStrayQuotes = checks(SniffResult.Check.STRAY_QUOTES);
    this.watchesForSuspectRows = checks(SniffResult.Check.SUSPECT_ROWS);
  }

  boolean next() {
    while (records.next()) {
      boolean fits = fields.count == table.width() || endsInTrailingDelimiter();
      if ((table.skipsBlankRows() || (!fits && fields.count == 1)) && fields.areBlank()) {
        warnOfBlankRow();
      } else if (fits || acceptsRaggedRow()) {
        if (fields.hasQuotes && fields.spansLines && watchesForStrayQuotes) {
          checkQuotes();
        }
        if (watchesForSuspectRows) {
          checkLabel();
        }
        count++;
        if (watchesForFooter && records.mayBeLast()) {
          trailingRows.add(fields.toList());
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

  private boolean endsInTrailingDelimiter() {
    return table.trailingDelimiter()
        && fields.count == table.width() + 1
        && fields.areBlankFrom(table.width());
  }

  /**
   * Whether a record with the wrong number of fields is kept as a row. Returns false for a comment,
   * and throws if the record is neither.
   */
  private boolean acceptsRaggedRow() {
    if (checks(SniffResult.Check.COMMENTS) && RecordPredicates.isComment(fields.toList())) {
      if (!warnedOfComment) {
        warnedOfComment = true;
        context
            .badValues()
            .warn(
                ScanErrors.skippedComments(
                    range, RecordPredicates.commentPrefix(fields.toList()), options));
      }
      return false;
    } else if (fields.count > table.width() || !table.dialect().nullPadding()) {
      throw ScanErrors.withSnifferWarning(
          ScanErrors.wrongWidth(records, table), records.where(), table);
    }
    return true;
  }

  /**
   * Warns of the first row that may be a comment or a subtotal. Few rows get past the tests of
   * their first bytes.
   */
  private void checkLabel() {
    int label = 0;
    while (label < fields.count - 1 && fields.isMissing(label)) {
      label++;
    }
    int start = fields.start(label);
    while (start < fields.end(label) && fields.bytes[start] == ' ') {
      start++;
    }
    if (fields.bytes[start] == '#'
        && checks(SniffResult.Check.COMMENTS)
        && RecordPredicates.isComment(fields.toList())) {
      watchesForSuspectRows = false;
      context
          .badValues()
          .warn(
              ScanErrors.mayHoldComments(
                  range, RecordPredicates.commentPrefix(fields.toList()), options));
    } else if (RecordPredicates.mayStartWithTotal(fields.bytes, start, fields.end(label))
        && checks(SniffResult.Check.FOOTER)
        && RecordPredicates.mayBeSubtotal(fields.toList())) {
      watchesForSuspectRows = false;
      context.badValues().warn(ScanErrors.mayHoldSubtotals(range, options));
    }
  }

  private void checkQuotes() {
    char delimiter = table.dialect().delimiter();
    if (RecordPredicates.joinsRows(fields.toList(), delimiter, table.width())) {
      if (delimiter == '\t' && table.sniffResult().provisional()) {
        // Sniffing again, from every row, will treat the quotes as text.
        throw ScanErrors.joinedRows(ErrorCode.MALFORMED_FILE, range, options).toException();
      }
      watchesForStrayQuotes = false;
      context.badValues().warn(ScanErrors.joinedRows(ErrorCode.FILE_WARNING, range, options));
    }
  }

  /** Warns because a line of only delimiters could also be a row of NULLs. */
  private void warnOfBlankRow() {
    if (fields.count > 1 && !warnedOfBlankRow) {
      warnedOfBlankRow = true;
      context.badValues().warn(ScanErrors.blankRows(range));
    }
  }
}
