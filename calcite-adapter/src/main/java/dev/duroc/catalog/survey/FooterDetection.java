package dev.duroc.catalog.survey;

import com.google.common.base.CharMatcher;
import dev.duroc.records.Rows;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells what one of the last rows of a file is, given all the rows above it. There are three signs
 * of a total: its label, numbers that are the sums of their columns, and a shape unlike the other
 * rows'. Any two settle it, as do sums that are too exact for chance. One alone leaves a doubt.
 */
final class FooterDetection {
  enum Verdict {
    ROW,
    POSSIBLE_TOTAL,
    /** A row that is labelled as a total, and has rows below it. */
    SUBTOTAL,
    TOTAL,
    REMARK
  }

  /** A spreadsheet adds up values that it shows rounded. */
  static final double ROUNDED = 1e-3;

  private static final double EXACT = 1e-9;

  /** A row matches its columns' sums in this many digits about once in ten thousand files. */
  private static final int DIGITS_PAST_CHANCE = 4;

  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?i)(all|overall|average|avg|mean|median|min|max|minimum|maximum|count)\\b.*");

  private final Survey survey;
  private final int width;
  private final IntPredicate declaredText;

  FooterDetection(Survey survey, int width, IntPredicate declaredText) {
    this.survey = survey;
    this.width = width;
    this.declaredText = declaredText;
  }

  /**
   * Judges a row.
   *
   * @param above how many rows the file has above it
   * @param setApart whether a blank line stands above it, and not above the row before
   */
  Verdict judge(Row row, Collection<Row> below, long above, boolean setApart) {
    if (isRemark(row, setApart)) {
      return below.stream().allMatch(FooterDetection::isNote) ? Verdict.REMARK : Verdict.ROW;
    }
    Verdict verdict = judgeAsTotal(row, above, setApart);
    if (below.stream().allMatch(next -> isNote(next) || isSummary(next))) {
      return verdict;
    }
    return Rows.isLabelledTotal(row.fields()) && row.values() > 0 ? Verdict.SUBTOTAL : Verdict.ROW;
  }

  private Verdict judgeAsTotal(Row row, long above, boolean setApart) {
    boolean standsOut = setApart || hasLabelAmongValues(row);
    if (Rows.isLabelledTotal(row.fields())) {
      return standsOut || !sumsIn(row, ROUNDED).isEmpty() ? Verdict.TOTAL : Verdict.POSSIBLE_TOTAL;
    } else if (Rows.mentionsTotal(row.fields()) && row.values() > 0) {
      return standsOut || sumsIn(row, ROUNDED).stream().anyMatch(this::hasSeveralTerms)
          ? Verdict.TOTAL
          : Verdict.POSSIBLE_TOTAL;
    }
    return standsOut || isGap(row, 0, above) ? judgeUnlike(row) : judgeBySums(row, above);
  }

  /** A row that is unlike those above. Some of a total's numbers may be averages. */
  private Verdict judgeUnlike(Row row) {
    List<Integer> sums = sumsIn(row, ROUNDED);
    if (sums.size() * 2L >= values(row) && sums.stream().anyMatch(this::hasSeveralTerms)) {
      return Verdict.TOTAL;
    }
    return sums.stream().allMatch(i -> sum(i).isSeries()) ? Verdict.ROW : Verdict.POSSIBLE_TOTAL;
  }

  /** A row that looks like any other. */
  private Verdict judgeBySums(Row row, long above) {
    boolean hinted =
        isSummary(row) || (!holdsValues(0) && columns().anyMatch(i -> isGap(row, i, above)));
    List<Integer> sums =
        sumsIn(row, EXACT).stream()
            .filter(i -> hasSeveralTerms(i) && (hinted || !sum(i).isSeries()))
            .toList();
    if (sums.isEmpty()) {
      return Verdict.ROW;
    }
    int digits = sums.stream().mapToInt(i -> significantDigits(row.cell(i))).sum();
    if (sums.size() == values(row) && digits >= DIGITS_PAST_CHANCE) {
      return Verdict.TOTAL;
    }
    return hinted || sums.size() * 2L >= values(row) || digits >= DIGITS_PAST_CHANCE
        ? Verdict.POSSIBLE_TOTAL
        : Verdict.ROW;
  }

  /** The columns whose sums a row holds. */
  private List<Integer> sumsIn(Row row, double tolerance) {
    return columns().filter(i -> sum(i).equalsField(row.cell(i), tolerance)).boxed().toList();
  }

  private boolean hasSeveralTerms(int column) {
    return sum(column).terms() > 1;
  }

  private boolean hasLabelAmongValues(Row row) {
    String label = Rows.label(row.fields());
    return TypeInference.isWord(label)
        && columns().anyMatch(i -> row.cell(i).equals(label) && holdsValues(i));
  }

  /** How many values other than zero a row holds. */
  private static long values(Row row) {
    return row.cells().stream()
        .filter(cell -> TypeInference.isValue(cell) && significantDigits(cell) > 0)
        .count();
  }

  /** A last row that was merely cut short must stay an error. */
  private boolean isRemark(Row row, boolean setApart) {
    if (width == 1 || !isNote(row)) {
      return false;
    }
    return row.size() == 1
        ? row.afterBlank() || holdsValues(0) || row.cell(0).matches("(```|#).*")
        : setApart && (holdsValues(0) || row.cell(0).contains(": "));
  }

  /** Whether a row leaves a column empty that every row above fills. */
  private boolean isGap(Row row, int column, long above) {
    return row.cell(column).isEmpty() && sum(column).fields() == above;
  }

  private boolean holdsValues(int position) {
    return !declaredText.test(position) && TypeInference.isValue(survey.column(position).type());
  }

  private ColumnSum sum(int position) {
    return survey.column(position).sum();
  }

  private IntStream columns() {
    return IntStream.range(0, width);
  }

  private static boolean isNote(Row row) {
    return Rows.isRemark(row.fields()) && TypeInference.isWord(row.cell(0));
  }

  private static boolean isSummary(Row row) {
    return Rows.mentionsTotal(row.fields()) || SUMMARY.matcher(Rows.label(row.fields())).matches();
  }

  private static int significantDigits(String cell) {
    return CharMatcher.is('0').trimFrom(CharMatcher.inRange('0', '9').retainFrom(cell)).length();
  }
}
