package dev.duroc.catalog.survey;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.Findings;
import dev.duroc.algebra.Framing;
import dev.duroc.records.CsvRecords;
import dev.duroc.records.Rows;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one delimited file into a {@link Survey}, and finds where they end. */
public final class DelimitedSurvey {
  private static final int LONGEST_FOOTER = 8;

  /** The most characters that two quotes and a line break add to a field. */
  private static final int ROUND_A_FIELD = 4;

  private final Survey survey;
  private final Layout layout;
  private final boolean savedByHand;
  private final IntPredicate declaredText;
  private final TextFile file;
  private final CsvDialect dialect;
  private final int width;
  private final boolean endsBlank;

  /** The latest rows, which are held back since they may turn out to be a footer. */
  private final Deque<Row> latest = new ArrayDeque<>();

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
    this.layout = layout;
    this.savedByHand = savedByHand;
    this.width = layout.width();
    this.endsBlank = layout.endsBlank();
    this.file = layout.opening().file();
    this.dialect = layout.opening().dialect();
  }

  /** Says whether the file's quotes paired up. A scan reports the line of any other fault. */
  public boolean run() {
    long above = linesAboveTable();
    long lastLine = Framing.TO_THE_END;
    boolean paired = true;
    try (CsvRecords records = new CsvRecords(file.open(above), above, dialect, false)) {
      if (layout.header()) {
        above = passHeader(records, above);
      }
      lastLine = readRows(records);
    } catch (CsvRecords.BadQuotes e) {
      paired = false;
    } catch (IOException e) {
      throw SurveyErrors.unreadable(file.name(), e);
    }
    survey.frame(file, above, lastLine);
    return paired;
  }

  private long linesAboveTable() {
    Opening opening = layout.opening();
    if (layout.top() > 0) {
      passOver(opening.rows().get(0), "a title", Option.SKIP_HEADER);
    }
    return layout.header() ? layout.first().line() - 1 : opening.linesAbove();
  }

  /** Reads the header, and gives {@link Framing#linesAbove}. */
  private long passHeader(CsvRecords records, long above) throws IOException {
    records.next();
    Opening opening = layout.opening();
    int below = layout.top() + 1;
    if (!savedByHand
        || survey.options().has(Option.SKIP_HEADER)
        || !Headings.isUnits(opening, below, declaredText)) {
      return above == 0 ? 0 : records.lastLine();
    }
    Row units = opening.rows().get(below);
    passOver(units, "a second line of the header", Option.SKIP_HEADER);
    while (records.line() < units.line() && records.next() != null) {
      // Blank lines may part the two.
    }
    return records.lastLine();
  }

  /** Gives {@link Framing#lastLine}. */
  private long readRows(CsvRecords records) throws IOException {
    int statedFooter = survey.options().count(Option.SKIP_FOOTER);
    boolean afterBlank = false;
    long end = 0;
    for (List<@Nullable String> fields; (fields = records.next()) != null; ) {
      if (!survey.wantsMore()) {
        latest.forEach(this::add);
        return Framing.TO_THE_END;
      }
      survey.spend(
          fields.stream().mapToLong(field -> StringUtils.length(field) + ROUND_A_FIELD).sum());
      boolean blank = Rows.filled(fields) == 0;
      if (!blank) {
        latest.add(new Row(fields, records.line(), afterBlank));
      } else if (width > 1) {
        survey.sawBlank(fields.size());
      }
      afterBlank = blank;
      end = records.line();
      if (latest.size() > Math.max(LONGEST_FOOTER, statedFooter)) {
        add(latest.remove());
      }
    }
    if (survey.options().has(Option.SKIP_FOOTER) || !savedByHand || width <= 1) {
      long lastLine = statedFooter == 0 ? Framing.TO_THE_END : end - statedFooter;
      latest.stream().filter(row -> row.line() <= lastLine).forEach(this::add);
      return lastLine;
    }
    return findFooter();
  }

  private long findFooter() {
    while (!latest.isEmpty()) {
      Row row = latest.remove();
      boolean onlyRemarksBelow = latest.stream().allMatch(below -> Rows.isRemark(below.fields()));
      if (onlyRemarksBelow && (isTotal(row) || isRemark(row))) {
        passOver(row, isTotal(row) ? "a total" : "a remark", Option.SKIP_FOOTER);
        return row.line() - 1;
      } else if (onlyRemarksBelow && Rows.totalLabel(row.fields()) >= 0) {
        survey.note(Findings.Note.WHOLE_TABLE, SurveyErrors.keptTotal(layout.opening(), row));
      }
      add(row);
    }
    return Framing.TO_THE_END;
  }

  /** A firm may be called Total, so the word alone is not enough. */
  private boolean isTotal(Row row) {
    int label = Rows.totalLabel(row.fields());
    return label >= 0
        && (row.afterBlank()
            || holdsValues(label)
            || IntStream.range(0, width).anyMatch(i -> survey.column(i).addsUpTo(row.cell(i))));
  }

  /** A last row that was merely cut short must stay an error. */
  private boolean isRemark(Row row) {
    if (!Rows.isRemark(row.fields()) || !TypeInference.isWord(row.cell(0))) {
      return false;
    }
    return row.size() == 1
        ? row.afterBlank() || holdsValues(0) || row.cell(0).matches("(```|#).*")
        : row.afterBlank() && (holdsValues(0) || row.cell(0).contains(": "));
  }

  private boolean holdsValues(int position) {
    return !declaredText.test(position) && TypeInference.isValue(survey.column(position).type());
  }

  private void add(Row row) {
    if (row.size() == width || (row.size() == width - 1 && endsBlank)) {
      survey.add(row, width, file.name());
    }
  }

  private void passOver(Row row, String what, Option option) {
    survey.note(
        Findings.Note.WHOLE_TABLE, SurveyErrors.passedOver(layout.opening(), row, what, option));
  }
}
