package dev.duroc.catalog.survey;

import org.jspecify.annotations.Nullable;
import com.google.common.base.CharMatcher;
import dev.duroc.records.Rows;
import dev.duroc.sqltext.Readings;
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
public final class FooterDetection {
  enum Verdict {
    ROW,
    POSSIBLE_TOTAL,
    /** A row that is labelled as a total, and has rows below it. */
    SUBTOTAL,
    TOTAL,
    REMARK
  }

  /** A spreadsheet adds up values that it shows rounded. */
  private static final double ROUNDED = 1e-3;

  private static final double EXACT = 1e-9;

  /** A row matches its columns' sums in this many digits about once in ten thousand files. */
  private static final int DIGITS_PAST_CHANCE = 4;

  private static final Pattern SUMMARY =
      Pattern.compile("(?i)(all|overall|average|avg|mean|median|min|max|minimum|maximum|count)\\b.*");

  private final Survey survey;
  private final int width;
  private final IntPredicate declaredText;

  FooterDetection(Survey survey, int width, IntPredicate declaredText) {
    this.survey = survey;
    this.width = width;
    this.declaredText = declaredText;
  }

  /**
   * Whether the last row of a file needs a look at all the others, for a scan that has kept only
   * the few rows before it.
   *
   * @param rowsRead how many rows the file has at least
   */
  public static boolean mayBeFooter(
      List<@Nullable String> last, Collection<List<@Nullable String>> before, long rowsRead) {
    if (Rows.mentionsTotal(last)
        || SUMMARY.matcher(Rows.label(last)).matches()
        || (Rows.isRemark(last) && Rows.cell(last, 0).contains(" "))) {
      return !isUsual(last, before);
    }
    int numbers = 0;
    int large = 0;
    for (int i = 0; i < last.size() && before.size() > 1; i++) {
      double value = magnitude(Rows.cell(last, i));
      int column = i;
      double sum = before.stream().mapToDouble(row -> magnitude(Rows.cell(row, column))).sum();
      double least = sum * Math.max(1 - ROUNDED, rowsRead / (10.0 * before.size()));
      numbers += value > 0 ? 1 : 0;
      large += sum > 0 && value >= least ? 1 : 0;
    }
    boolean unlabelled =
        Rows.cell(last, 0).isEmpty() && before.stream().noneMatch(row -> Rows.cell(row, 0).isEmpty());
    return numbers > 0 && (large * 2 >= numbers || (unlabelled && hasOnlyNumbers(last)));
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
    return Rows.isLabelledTotal(row.fields()) && row.values() > 0
        ? Verdict.SUBTOTAL
        : Verdict.ROW;
  }

  private Verdict judgeAsTotal(Row row, long above, boolean setApart) {
    boolean wordAmongValues =
        columns().anyMatch(i -> holdsValues(i) && TypeInference.isWord(row.cell(i)) && row.cell(i).equals(Rows.label(row.fields())));
    if (Rows.isLabelledTotal(row.fields())) {
      boolean addsUp = columns().anyMatch(i -> sum(i).equalsField(row.cell(i), ROUNDED));
      return addsUp || setApart || wordAmongValues ? Verdict.TOTAL : Verdict.POSSIBLE_TOTAL;
    }
    boolean labelled = Rows.mentionsTotal(row.fields());
    boolean unlike = setApart || wordAmongValues || isGap(row, 0, above);
    double tolerance = labelled || unlike ? ROUNDED : EXACT;
    boolean hinted = labelled || unlike || isSummary(row) || (!holdsValues(0) && columns().anyMatch(i -> isGap(row, i, above)));
    List<Integer> matching =
        columns()
            .filter(i -> sum(i).equalsField(row.cell(i), tolerance))
            .filter(i -> hinted || (sum(i).terms() > 1 && !sum(i).isSeries()))
            .boxed()
            .toList();
    if (matching.isEmpty()) {
      return !labelled || row.values() == 0
          ? Verdict.ROW
          : wordAmongValues || setApart ? Verdict.TOTAL : Verdict.POSSIBLE_TOTAL;
    }
    boolean severalTerms = matching.stream().anyMatch(i -> sum(i).terms() > 1);
    long values = row.cells().stream().filter(cell -> TypeInference.isValue(cell) && !cell.matches("0[.,]?0*")).count();
    if (severalTerms && (labelled || (unlike && matching.size() * 2L >= values))) {
      return Verdict.TOTAL;
    } else if (!severalTerms) {
      return labelled || unlike ? Verdict.POSSIBLE_TOTAL : Verdict.ROW;
    }
    int digits = matching.stream().mapToInt(i -> significantDigits(row.cell(i))).sum();
    if (matching.size() == values && (digits >= DIGITS_PAST_CHANCE || (isSummary(row) && above > 2))) {
      return Verdict.TOTAL;
    }
    return hinted || matching.size() * 2L >= values ? Verdict.POSSIBLE_TOTAL : Verdict.ROW;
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

  /** Whether an earlier row has the same label, which is then a value of its column. */
  private static boolean isUsual(List<@Nullable String> last, Collection<List<@Nullable String>> before) {
    return before.stream().filter(row -> Rows.label(row).equals(Rows.label(last))).count() > 2;
  }

  private static boolean hasOnlyNumbers(List<@Nullable String> row) {
    return IntStream.range(0, row.size()).noneMatch(i -> TypeInference.isWord(Rows.cell(row, i)));
  }

  private static double magnitude(String cell) {
    Readings readings = Readings.of(cell);
    return Math.abs(ColumnSum.number(readings.american() == null ? readings.european() : readings.american()));
  }

  private static int significantDigits(String cell) {
    return CharMatcher.is('0').trimFrom(CharMatcher.inRange('0', '9').retainFrom(cell)).length();
  }
}
