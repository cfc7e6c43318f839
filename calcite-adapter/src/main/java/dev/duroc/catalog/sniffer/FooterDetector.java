package dev.duroc.catalog.sniffer;

import com.google.common.base.CharMatcher;
import dev.duroc.records.RecordPredicates;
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
final class FooterDetector {
  enum Verdict {
    ROW,
    POSSIBLE_TOTAL,
    /** A row that looks like a total, but has data below it. */
    SUBTOTAL,
    TOTAL,
    REMARK
  }

  /** A spreadsheet adds up values that it shows rounded. */
  static final double ROUNDED = 2.5e-3;

  private static final double EXACT = 1e-9;

  /** A row matches its columns' sums in this many digits about once in ten thousand files. */
  private static final int DIGITS_PAST_CHANCE = 4;

  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?i)(all|overall|average|avg|mean|median|min|max|minimum|maximum|count)\\b.*");

  private final SnifferState state;
  private final int width;
  private final IntPredicate declaredText;

  FooterDetector(SnifferState state, int width, IntPredicate declaredText) {
    this.state = state;
    this.width = width;
    this.declaredText = declaredText;
  }

  /**
   * Judges a row.
   *
   * @param above how many rows the file has above it
   * @param setApart whether a blank line stands above it, and not above the row before
   */
  Verdict judge(SampledRow row, Collection<SampledRow> below, long above, boolean setApart) {
    if (isRemark(row, setApart)) {
      return below.stream().allMatch(FooterDetector::isNote) ? Verdict.REMARK : Verdict.ROW;
    }
    Verdict verdict = judgeAsTotal(row, above, setApart);
    if (below.stream().allMatch(next -> isNote(next) || isSummary(next))) {
      return verdict;
    }
    return mayBeSubtotal(row, above) ? Verdict.SUBTOTAL : Verdict.ROW;
  }

  /** Whether a row that has data below it is labelled as a total, or adds up all the rows above. */
  boolean mayBeSubtotal(SampledRow row, long above) {
    if (RecordPredicates.isLabelledTotal(row.fields())) {
      return row.values() > 0;
    }
    boolean standsOut =
        RecordPredicates.mentionsTotal(row.fields())
            || columns().anyMatch(i -> isGap(row, i, above));
    return standsOut && isBeyondChance(row, sumsIn(row, EXACT), DIGITS_PAST_CHANCE / 2);
  }

  /** Whether a file's first row adds up all the others, once every row has been added. */
  boolean isTotalOfRowsBelow(SampledRow first) {
    List<Integer> sums =
        columns()
            .filter(i -> sum(i).terms() > 2 && sum(i).isTwice(first.cell(i), EXACT))
            .boxed()
            .toList();
    return isBeyondChance(first, sums, DIGITS_PAST_CHANCE);
  }

  /** Whether most of a row's numbers are sums, with so many significant digits between them. */
  private boolean isBeyondChance(SampledRow row, List<Integer> sums, int digits) {
    return sums.size() * 2L >= values(row)
        && sums.stream()
                .filter(i -> hasSeveralTerms(i) && !sum(i).isSeries())
                .mapToInt(i -> significantDigits(row.cell(i)))
                .sum()
            >= digits;
  }

  private Verdict judgeAsTotal(SampledRow row, long above, boolean setApart) {
    boolean standsOut = setApart || hasLabelAmongValues(row);
    if (RecordPredicates.isLabelledTotal(row.fields())) {
      return standsOut || !sumsIn(row, ROUNDED).isEmpty() ? Verdict.TOTAL : Verdict.POSSIBLE_TOTAL;
    } else if (RecordPredicates.mentionsTotal(row.fields()) && row.values() > 0) {
      return standsOut || sumsIn(row, ROUNDED).stream().anyMatch(this::hasSeveralTerms)
          ? Verdict.TOTAL
          : Verdict.POSSIBLE_TOTAL;
    }
    return standsOut || isGap(row, 0, above) ? judgeUnlike(row) : judgeBySums(row, above);
  }

  /** A row that is unlike those above. Some of a total's numbers may be averages. */
  private Verdict judgeUnlike(SampledRow row) {
    List<Integer> sums = sumsIn(row, ROUNDED);
    if (sums.size() * 2L >= values(row) && sums.stream().anyMatch(this::hasSeveralTerms)) {
      return Verdict.TOTAL;
    }
    return sums.stream().allMatch(i -> sum(i).isSeries()) ? Verdict.ROW : Verdict.POSSIBLE_TOTAL;
  }

  /** A row that looks like any other. */
  private Verdict judgeBySums(SampledRow row, long above) {
    boolean hinted =
        isSummary(row) || (!holdsValues(0) && columns().anyMatch(i -> isGap(row, i, above)));
    List<Integer> sums =
        sumsIn(row, EXACT).stream()
            .filter(i -> hasSeveralTerms(i) && (hinted || !sum(i).isSeries()))
            .toList();
    if (sums.isEmpty()) {
      return isBeyondChance(row, sumsIn(row, ROUNDED), DIGITS_PAST_CHANCE)
          ? Verdict.POSSIBLE_TOTAL
          : Verdict.ROW;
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
  private List<Integer> sumsIn(SampledRow row, double tolerance) {
    return columns().filter(i -> sum(i).equalsField(row.cell(i), tolerance)).boxed().toList();
  }

  private boolean hasSeveralTerms(int column) {
    return sum(column).terms() > 1;
  }

  private boolean hasLabelAmongValues(SampledRow row) {
    String label = RecordPredicates.label(row.fields());
    return TypeInference.isWord(label)
        && columns().anyMatch(i -> row.cell(i).equals(label) && holdsValues(i));
  }

  /** How many values other than zero a row holds. */
  private static long values(SampledRow row) {
    return row.cells().stream()
        .filter(cell -> TypeInference.isValue(cell) && significantDigits(cell) > 0)
        .count();
  }

  /** A last row that was merely cut short must stay an error. */
  private boolean isRemark(SampledRow row, boolean setApart) {
    if (width == 1 || !isNote(row)) {
      return false;
    }
    return row.size() == 1
        ? row.afterBlank() || holdsValues(0) || row.cell(0).matches("(```|#).*")
        : setApart && (holdsValues(0) || row.cell(0).contains(": "));
  }

  /** Whether a row leaves a column empty that every row above fills. */
  private boolean isGap(SampledRow row, int column, long above) {
    return row.cell(column).isEmpty() && sum(column).fields() == above;
  }

  private boolean holdsValues(int position) {
    return !declaredText.test(position) && TypeInference.isValue(state.column(position).type());
  }

  private ColumnSum sum(int position) {
    return state.column(position).sum();
  }

  private IntStream columns() {
    return IntStream.range(0, width);
  }

  private static boolean isNote(SampledRow row) {
    return RecordPredicates.isRemark(row.fields()) && TypeInference.isWord(row.cell(0));
  }

  private static boolean isSummary(SampledRow row) {
    return RecordPredicates.mentionsTotal(row.fields())
        || SUMMARY.matcher(RecordPredicates.label(row.fields())).matches();
  }

  private static int significantDigits(String cell) {
    return CharMatcher.is('0').trimFrom(CharMatcher.inRange('0', '9').retainFrom(cell)).length();
  }
}
