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

/** Reads the rows of one delimited file into a {@link SnifferState}, and finds where they end. */
public final class CsvSniffer {
  /** What the quotes of a file do. */
  public enum Quotes {
    SOUND,
    UNPAIRED,
    /** They pair up, but round what looks like the end of one row and the start of another. */
    JOIN_ROWS
  }

  private static final int LONGEST_FOOTER = 8;

  /** The most characters that two quotes and a line break add to a field. */
  private static final int ROUND_A_FIELD = 4;

  private final SnifferState state;
  private final ReadOptions options;
  private final CsvLayout layout;
  private final boolean savedByHand;
  private final boolean onlyFile;
  private final FooterDetector footer;
  private final IntPredicate declaredText;
  private final TextFile file;
  private final CsvDialect dialect;
  private final int width;
  private final boolean endsBlank;

  /** The latest rows, which are held back since they may turn out to be a footer. */
  private final Deque<SampledRow> latest = new ArrayDeque<>();

  private Quotes quotes = Quotes.SOUND;
  private @Nullable SampledRow firstRow;
  private long rowsAdded;
  private boolean previousAfterBlank;

  /**
   * Prepares to read a file.
   *
   * @param savedByHand whether it may hold more than a header and rows
   * @param onlyFile whether the table has no other file
   * @param declaredText the positions at which a word is no surprise, whatever the other rows hold
   */
  public CsvSniffer(
      SnifferState state,
      CsvLayout layout,
      boolean savedByHand,
      boolean onlyFile,
      IntPredicate declaredText) {
    this.declaredText = declaredText;
    this.state = state;
    this.options = state.options();
    this.layout = layout;
    this.savedByHand = savedByHand;
    this.width = layout.width();
    this.endsBlank = layout.endsBlank();
    this.file = layout.sample().file();
    this.dialect = layout.sample().dialect();
    this.onlyFile = onlyFile;
    this.footer = new FooterDetector(state, width, declaredText);
  }

  /** Says how the file's quotes turned out. A scan reports the line of any other fault. */
  public Quotes run() {
    long above = linesAboveTable();
    long lastLine = RowRange.TO_THE_END;
    state.startFile();
    try (CsvRecordReader records = new CsvRecordReader(file.open(above), above, dialect, false)) {
      if (layout.header()) {
        above = skipHeader(records, above);
      }
      lastLine = readRows(records);
    } catch (CsvRecordReader.BadQuotes e) {
      quotes = Quotes.UNPAIRED;
    } catch (IOException e) {
      throw SnifferErrors.unreadable(file.name(), e);
    }
    state.frame(file, above, lastLine);
    return quotes;
  }

  private long linesAboveTable() {
    if (layout.top() > 0) {
      state.noteOnce("title", SnifferErrors.skippedTitle(layout));
    }
    return layout.header() || layout.top() > 0
        ? layout.first().line() - 1
        : layout.sample().linesAbove();
  }

  /** Reads the header, and gives {@link RowRange#linesAbove}. */
  private long skipHeader(CsvRecordReader records, long above) throws IOException {
    records.next();
    List<SampledRow> rows = layout.sample().rows();
    int last = Math.min(layout.top() + headerRows(), rows.size()) - 1;
    while (records.line() < rows.get(last).line() && records.next() != null) {
      // Blank lines may separate the header's rows.
    }
    return above == 0 && last == layout.top() ? 0 : records.lastLine();
  }

  private int headerRows() {
    CsvSample sample = layout.sample();
    int second = layout.top() + 1;
    if (options.has(ReadOption.HEADER_ROWS)) {
      return options.count(ReadOption.HEADER_ROWS);
    } else if (!savedByHand || !HeaderDetector.mayContinueHeader(sample, second, declaredText)) {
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

  /** Gives {@link RowRange#lastLine}. */
  private long readRows(CsvRecordReader records) throws IOException {
    int statedFooter = options.count(ReadOption.SKIP_FOOTER);
    boolean afterBlank = false;
    long end = 0;
    for (List<@Nullable String> fields; (fields = records.next()) != null; ) {
      if (!state.wantsMore()) {
        latest.forEach(this::addAboveFooter);
        return RowRange.TO_THE_END;
      }
      state.spend(
          fields.stream().mapToLong(field -> StringUtils.length(field) + ROUND_A_FIELD).sum());
      if (records.lastLine() > records.line()
          && RecordPredicates.joinsRows(fields, dialect.delimiter(), width)) {
        quotes = Quotes.JOIN_ROWS;
      }
      boolean blank = RecordPredicates.filled(fields) == 0;
      if (blank && width > 1) {
        state.sawBlank(fields.size());
      } else if (findsComments() && fields.size() != width && RecordPredicates.isComment(fields)) {
        state.sawComment();
      } else if (!blank) {
        latest.add(new SampledRow(fields, records.line(), afterBlank));
      }
      afterBlank = blank;
      end = records.line();
      if (latest.size() > Math.max(LONGEST_FOOTER, statedFooter)) {
        addAboveFooter(latest.remove());
      }
    }
    if (!findsFooter()) {
      long lastLine = statedFooter == 0 ? RowRange.TO_THE_END : end - statedFooter;
      latest.stream().filter(row -> row.line() <= lastLine).forEach(this::add);
      return lastLine;
    }
    return findFooter(end);
  }

  private long findFooter(long end) {
    CsvSample sample = layout.sample();
    while (!latest.isEmpty()) {
      SampledRow row = latest.remove();
      boolean setApart = row.afterBlank() && !previousAfterBlank;
      switch (footer.judge(row, latest, rowsAdded, setApart)) {
        case TOTAL -> {
          state.noteOnce("total", SnifferErrors.skippedFooter(sample, row, "a total", latest));
          return row.line() - 1;
        }
        case REMARK -> {
          state.noteOnce("remark", SnifferErrors.skippedFooter(sample, row, "a remark", latest));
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
    return RowRange.TO_THE_END;
  }

  /** A column of nothing but text has no totals, and any of its lines could be a remark. */
  private boolean findsFooter() {
    return savedByHand
        && !options.has(ReadOption.SKIP_FOOTER)
        && (width > 1 || TypeInference.isValue(layout.sample().type(0, layout.top() + 1)));
  }

  private boolean findsComments() {
    return savedByHand && !options.has(ReadOption.COMMENT);
  }

  private void addAboveFooter(SampledRow row) {
    if (width > 1 && footer.mayBeSubtotal(row, rowsAdded) && findsFooter()) {
      noteSubtotal(row);
    }
    add(row);
  }

  private void noteSubtotal(SampledRow row) {
    state.noteOnce("subtotal", SnifferErrors.mayBeSubtotal(layout.sample(), row));
  }

  private void add(SampledRow row) {
    previousAfterBlank = row.afterBlank();
    if (findsComments() && row.isComment() && (width > 1 || layout.header())) {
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
