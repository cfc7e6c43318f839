package dev.duroc.catalog.survey;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.Framing;
import dev.duroc.records.CsvRecords;
import dev.duroc.records.Rows;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one delimited file into a {@link Survey}, and finds where they end. */
public final class DelimitedSurvey {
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

  private final Survey survey;
  private final ReadOptions options;
  private final Layout layout;
  private final boolean savedByHand;
  private final IntPredicate declaredText;
  private final TextFile file;
  private final CsvDialect dialect;
  private final int width;
  private final boolean endsBlank;

  /** The latest rows, which are held back since they may turn out to be a footer. */
  private final Deque<Row> latest = new ArrayDeque<>();

  private Quotes quotes = Quotes.SOUND;
  private long rowsAdded;
  private boolean previousAfterBlank;

  /**
   * Prepares to read a file.
   *
   * @param savedByHand whether it may hold more than a header and rows
   * @param declaredText the positions at which a word is no surprise, whatever the other rows hold
   */
  public DelimitedSurvey(
      Survey survey, Layout layout, boolean savedByHand, IntPredicate declaredText) {
    this.declaredText = declaredText;
    this.survey = survey;
    this.options = survey.options();
    this.layout = layout;
    this.savedByHand = savedByHand;
    this.width = layout.width();
    this.endsBlank = layout.endsBlank();
    this.file = layout.opening().file();
    this.dialect = layout.opening().dialect();
  }

  /** Says how the file's quotes turned out. A scan reports the line of any other fault. */
  public Quotes run() {
    long above = linesAboveTable();
    long lastLine = Framing.TO_THE_END;
    survey.startFile();
    try (CsvRecords records = new CsvRecords(file.open(above), above, dialect, false)) {
      if (layout.header()) {
        above = skipHeader(records, above);
      }
      lastLine = readRows(records);
    } catch (CsvRecords.BadQuotes e) {
      quotes = Quotes.UNPAIRED;
    } catch (IOException e) {
      throw SurveyErrors.unreadable(file.name(), e);
    }
    survey.frame(file, above, lastLine);
    return quotes;
  }

  private long linesAboveTable() {
    if (layout.top() > 0) {
      survey.noteOnce("title", SurveyErrors.skippedTitle(layout));
    }
    return layout.header() || layout.top() > 0
        ? layout.first().line() - 1
        : layout.opening().linesAbove();
  }

  /** Reads the header, and gives {@link Framing#linesAbove}. */
  private long skipHeader(CsvRecords records, long above) throws IOException {
    records.next();
    List<Row> rows = layout.opening().rows();
    int last = Math.min(layout.top() + headerRows(), rows.size()) - 1;
    while (records.line() < rows.get(last).line() && records.next() != null) {
      // Blank lines may separate the header's rows.
    }
    return above == 0 && last == layout.top() ? 0 : records.lastLine();
  }

  private int headerRows() {
    Opening opening = layout.opening();
    int second = layout.top() + 1;
    if (options.has(Option.HEADER_ROWS)) {
      return options.count(Option.HEADER_ROWS);
    } else if (!savedByHand || !HeaderDetection.mayContinueHeader(opening, second, declaredText)) {
      return 1;
    }
    Row row = opening.rows().get(second);
    if (!options.has(Option.SKIP_HEADER)
        && HeaderDetection.isUnits(opening, second, declaredText)) {
      survey.noteOnce("units", SurveyErrors.skippedUnits(opening, row));
      return 2;
    }
    survey.noteOnce("possible units", SurveyErrors.mayContinueHeader(opening, row));
    return 1;
  }

  /** Gives {@link Framing#lastLine}. */
  private long readRows(CsvRecords records) throws IOException {
    int statedFooter = options.count(Option.SKIP_FOOTER);
    boolean afterBlank = false;
    long end = 0;
    for (List<@Nullable String> fields; (fields = records.next()) != null; ) {
      if (!survey.wantsMore()) {
        latest.forEach(this::addAboveFooter);
        return Framing.TO_THE_END;
      }
      survey.spend(
          fields.stream().mapToLong(field -> StringUtils.length(field) + ROUND_A_FIELD).sum());
      if (records.lastLine() > records.line()
          && Rows.joinsRows(fields, dialect.delimiter(), width)) {
        quotes = Quotes.JOIN_ROWS;
      }
      boolean blank = Rows.filled(fields) == 0;
      if (blank && width > 1) {
        survey.sawBlank(fields.size());
      } else if (findsComments() && fields.size() != width && Rows.isComment(fields)) {
        survey.sawComment();
      } else if (!blank) {
        latest.add(new Row(fields, records.line(), afterBlank));
      }
      afterBlank = blank;
      end = records.line();
      if (latest.size() > Math.max(LONGEST_FOOTER, statedFooter)) {
        addAboveFooter(latest.remove());
      }
    }
    if (!findsFooter()) {
      long lastLine = statedFooter == 0 ? Framing.TO_THE_END : end - statedFooter;
      latest.stream().filter(row -> row.line() <= lastLine).forEach(this::add);
      return lastLine;
    }
    return findFooter(end);
  }

  private long findFooter(long end) {
    FooterDetection footer = new FooterDetection(survey, width, declaredText);
    Opening opening = layout.opening();
    while (!latest.isEmpty()) {
      Row row = latest.remove();
      boolean setApart = row.afterBlank() && !previousAfterBlank;
      switch (footer.judge(row, latest, rowsAdded, setApart)) {
        case TOTAL -> {
          survey.noteOnce("total", SurveyErrors.skippedFooter(opening, row, "a total", latest));
          return row.line() - 1;
        }
        case REMARK -> {
          survey.noteOnce("remark", SurveyErrors.skippedFooter(opening, row, "a remark", latest));
          return row.line() - 1;
        }
        case POSSIBLE_TOTAL ->
            survey.noteOnce(
                "possible total", SurveyErrors.mayBeTotal(opening, row, end - row.line() + 1));
        case SUBTOTAL -> noteSubtotal(row);
        case ROW -> {}
      }
      add(row);
    }
    return Framing.TO_THE_END;
  }

  /** A column of nothing but text has no totals, and any of its lines could be a remark. */
  private boolean findsFooter() {
    return savedByHand
        && !options.has(Option.SKIP_FOOTER)
        && (width > 1 || TypeInference.isValue(layout.opening().type(0, layout.top() + 1)));
  }

  private boolean findsComments() {
    return savedByHand && !options.has(Option.COMMENT);
  }

  private void addAboveFooter(Row row) {
    if (width > 1 && Rows.isLabelledTotal(row.fields()) && findsFooter() && row.values() > 0) {
      noteSubtotal(row);
    }
    add(row);
  }

  private void noteSubtotal(Row row) {
    survey.noteOnce("subtotal", SurveyErrors.mayBeSubtotal(layout.opening(), row));
  }

  private void add(Row row) {
    previousAfterBlank = row.afterBlank();
    if (findsComments() && row.isComment() && (width > 1 || layout.header())) {
      survey.noteOnce("possible comment", SurveyErrors.mayBeComment(layout.opening(), row));
    }
    if (row.size() == width
        || (row.size() < width
            && (dialect.nullPadding() || (row.size() == width - 1 && endsBlank)))) {
      survey.add(row, width, file.name());
      rowsAdded++;
    }
  }
}
