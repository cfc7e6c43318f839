package dev.duroc.catalog.sniffer;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.RowRange;
import dev.duroc.records.CsvRecordReader;
import dev.duroc.records.RecordPredicates;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Samples the rows of one delimited file into a {@link SnifferState}, and finds where they end. */
public final class CsvSniffer {
  /** Whether a file's quotes are consistent. */
  public enum Quotes {
    VALID,
    UNPAIRED,
    /**
     * The quotes pair up, but enclose what looks like the end of one row and the start of another.
     */
    JOIN_ROWS
  }

  private static final int MAX_FOOTER_ROWS = 8;

  /** The maximum number of characters that two quotes and a line break add to a field. */
  private static final int FIELD_OVERHEAD = 4;

  private final SnifferState state;
  private final ReadOptions options;
  private final CsvLayout layout;
  private final boolean handEdited;
  private final boolean onlyFile;
  private final FooterDetector footer;
  private final IntPredicate declaredText;
  private final TextFile file;
  private final CsvDialect dialect;
  private final int width;
  private final boolean endsBlank;

  /** The most recent rows, which are held back because they may be a footer. */
  private final Deque<SampledRow> pendingRows = new ArrayDeque<>();

  private Quotes quotes = Quotes.VALID;
  private @Nullable SampledRow firstRow;
  private long rowsAdded;
  private boolean previousAfterBlank;

  /**
   * Prepares to read a file.
   *
   * @param handEdited whether it may hold more than a header and rows
   * @param onlyFile whether the table has no other file
   * @param declaredText the positions at which a word is no surprise, whatever the other rows hold
   */
  public CsvSniffer(
      SnifferState state,
      CsvLayout layout,
      boolean handEdited,
      boolean onlyFile,
      IntPredicate declaredText) {
    this.declaredText = declaredText;
    this.state = state;
    this.options = state.options();
    this.layout = layout;
    this.handEdited = handEdited;
    this.width = layout.width();
    this.endsBlank = layout.endsBlank();
    this.file = layout.sample().file();
    this.dialect = layout.sample().dialect();
    this.onlyFile = onlyFile;
    this.footer = new FooterDetector(state, width, declaredText);
  }

  /**
   * Sniffs the file and returns the state of its quotes. Any other fault is left for the scan,
   * which reports its line.
   */
  public Quotes run() {
    long above = linesAboveTable();
    long lastLine = RowRange.END_OF_FILE;
    state.startFile();
    try (CsvRecordReader records = new CsvRecordReader(file.open(above), above, dialect, false)) {
      if (layout.header()) {
        above = skipHeader(records, above);
      }
      lastLine = readRows(records);
    } catch (CsvRecordReader.UnpairedQuotesException e) {
      quotes = Quotes.UNPAIRED;
    } catch (IOException e) {
      throw SnifferErrors.unreadable(file.name(), e);
    }
    state.recordRowRange(file, above, lastLine);
    return quotes;
  }

  private long linesAboveTable() {
    if (layout.tableStart() > 0) {
      state.noteOnce("title", SnifferErrors.skippedTitle(layout));
    }
    return layout.header() || layout.tableStart() > 0
        ? layout.first().line() - 1
        : layout.sample().linesAbove();
  }

  /** Skips the header, and returns the value for {@link RowRange#linesAbove}. */
  private long skipHeader(CsvRecordReader records, long above) throws IOException {
    records.next();
    List<SampledRow> rows = layout.sample().rows();
    int last = Math.min(layout.tableStart() + headerRows(), rows.size()) - 1;
    while (records.line() < rows.get(last).line() && records.next() != null) {
      // Blank lines may separate the header's rows.
    }
    return above == 0 && last == layout.tableStart() ? 0 : records.lastLine();
  }

  private int headerRows() {
    CsvSample sample = layout.sample();
    int second = layout.tableStart() + 1;
    if (options.has(ReadOption.HEADER_ROWS)) {
      return options.count(ReadOption.HEADER_ROWS);
    } else if (!handEdited || !HeaderDetector.mayContinueHeader(sample, second, declaredText)) {
      return 1;
    }
    SampledRow row = sample.rows().get(second);
    if (!options.has(ReadOption.SKIP_HEADER)
        && HeaderDetector.isUnits(sample, second, declaredText)) {
      state.noteOnce("units", SnifferErrors.skippedUnits(sample, row));
      return 2;
    }
    state.noteOnce("possible units", SnifferErrors.mayContinueHeader(sample, row));
    return 1;
  }

  /** Samples the rows, and returns the value for {@link RowRange#lastLine}. */
  private long readRows(CsvRecordReader records) throws IOException {
    int statedFooter = options.count(ReadOption.SKIP_FOOTER);
    boolean afterBlank = false;
    long end = 0;
    for (List<@Nullable String> fields; (fields = records.next()) != null; ) {
      if (!state.needsMoreRows()) {
        pendingRows.forEach(this::addAboveFooter);
        return RowRange.END_OF_FILE;
      }
      state.consume(
          fields.stream().mapToLong(field -> StringUtils.length(field) + FIELD_OVERHEAD).sum());
      if (records.lastLine() > records.line()
          && RecordPredicates.joinsRows(fields, dialect.delimiter(), width)) {
        quotes = Quotes.JOIN_ROWS;
      }
      boolean blank = RecordPredicates.filledWidth(fields) == 0;
      if (blank && width > 1) {
        state.sawBlank(fields.size());
      } else if (detectsComments()
          && fields.size() != width
          && RecordPredicates.isComment(fields)) {
        state.sawComment();
      } else if (!blank) {
        pendingRows.add(new SampledRow(fields, records.line(), afterBlank));
      }
      afterBlank = blank;
      end = records.line();
      if (pendingRows.size() > Math.max(MAX_FOOTER_ROWS, statedFooter)) {
        addAboveFooter(pendingRows.remove());
      }
    }
    if (!detectsFooter()) {
      long lastLine = statedFooter == 0 ? RowRange.END_OF_FILE : end - statedFooter;
      pendingRows.stream().filter(row -> row.line() <= lastLine).forEach(this::add);
      return lastLine;
    }
    return findFooter(end);
  }

  private long findFooter(long end) {
    CsvSample sample = layout.sample();
    while (!pendingRows.isEmpty()) {
      SampledRow row = pendingRows.remove();
      boolean setApart = row.afterBlank() && !previousAfterBlank;
      switch (footer.classify(row, pendingRows, rowsAdded, setApart)) {
        case TOTAL -> {
          state.noteOnce("total", SnifferErrors.skippedFooter(sample, row, "a total", pendingRows));
          return row.line() - 1;
        }
        case REMARK -> {
          state.noteOnce(
              "remark", SnifferErrors.skippedFooter(sample, row, "a remark", pendingRows));
          return row.line() - 1;
        }
        case POSSIBLE_TOTAL ->
            state.noteOnce(
                "possible total",
                SnifferErrors.mayBeTotal(sample, row, end - row.line() + 1, onlyFile));
        case SUBTOTAL -> noteSubtotal(row);
        case ROW -> {}
      }
      add(row);
    }
    if (firstRow != null && footer.isTotalOfRowsBelow(firstRow)) {
      noteSubtotal(firstRow);
    }
    return RowRange.END_OF_FILE;
  }

  /**
   * Whether to look for a footer. A single text column has no totals, and any of its lines could be
   * a remark.
   */
  private boolean detectsFooter() {
    return handEdited
        && !options.has(ReadOption.SKIP_FOOTER)
        && (width > 1
            || TypeInference.isTypedValue(layout.sample().type(0, layout.tableStart() + 1)));
  }

  private boolean detectsComments() {
    return handEdited && !options.has(ReadOption.COMMENT);
  }

  private void addAboveFooter(SampledRow row) {
    if (width > 1 && footer.mayBeSubtotal(row, rowsAdded) && detectsFooter()) {
      noteSubtotal(row);
    }
    add(row);
  }

  private void noteSubtotal(SampledRow row) {
    state.noteOnce("subtotal", SnifferErrors.mayBeSubtotal(layout.sample(), row));
  }

  private void add(SampledRow row) {
    previousAfterBlank = row.afterBlank();
    if (detectsComments() && row.isComment() && (width > 1 || layout.header())) {
      state.noteOnce("possible comment", SnifferErrors.mayBeComment(layout.sample(), row));
    }
    if (row.size() == width
        || (row.size() < width
            && (dialect.nullPadding() || (row.size() == width - 1 && endsBlank)))) {
      state.add(row, width, file.name());
      firstRow = rowsAdded++ == 0 ? row : firstRow;
    }
  }
}
