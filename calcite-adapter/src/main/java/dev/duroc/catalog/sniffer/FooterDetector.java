package dev.duroc.catalog.sniffer;

import com.google.common.base.CharMatcher;
import dev.duroc.records.RecordPredicates;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Classifies one of the last rows of a file as data, a total or a remark, given all the rows above
 * it. There are three signs of a total: its label, numbers that are the sums of their columns, and
 * a shape unlike the other rows'. Any two are conclusive, as are sums too exact to be chance. One
 * alone indicates only a possible total.
 */
final class FooterDetector {
  enum RowKind {
    ROW,
    POSSIBLE_TOTAL,
    /** A row that looks like a total, but has data below it. */
    SUBTOTAL,
    TOTAL,
    REMARK
  }

  /**
   * The relative tolerance for a total, since a spreadsheet sums exact values but shows them
   * rounded.
   */
  static final double ROUNDING_TOLERANCE = 2.5e-3;

  private static final double EXACT_TOLERANCE = 1e-9;

  /**
   * By chance, a row matches its columns' sums to this many digits in about one file in ten
   * thousand.
   */
  private static final int MIN_CONCLUSIVE_DIGITS = 4;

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
   * Classifies a row.
   *
   * @param above the number of rows above it in the file
   * @param setApart whether a blank line precedes this row but not the previous one
   */
  RowKind classify(SampledRow row, Collection<SampledRow> below, long above, boolean setApart) {
    if (isRemark(row, setApart)) {
      return below.stream().allMatch(FooterDetector::isNote) ? RowKind.REMARK : RowKind.ROW;
    }
    RowKind kind = classifyAsTotal(row, above, setApart);
    if (below.stream().allMatch(next -> isNote(next) || isSummary(next))) {
      return kind;
    }
    return mayBeSubtotal(row, above) ? RowKind.SUBTOTAL : RowKind.ROW;
  }

  /** Whether a row that has data below it is labelled as a total, or adds up all the rows above. */
  boolean mayBeSubtotal(SampledRow row, long above) {
    if (RecordPredicates.isLabelledTotal(row.fields())) {
      return row.typedValueCount() > 0;
    }
    boolean standsOut =
        RecordPredicates.mentionsTotal(row.fields())
            || columns().anyMatch(i -> isGap(row, i, above));
    return standsOut
        && isBeyondChance(row, matchingSums(row, EXACT_TOLERANCE), MIN_CONCLUSIVE_DIGITS / 2);
  }

  /** Whether a file's first row adds up all the others, once every row has been added. */
  boolean isTotalOfRowsBelow(SampledRow first) {
    List<Integer> sums =
        columns()
            .filter(i -> sum(i).terms() > 2 && sum(i).isTwice(first.cell(i), EXACT_TOLERANCE))
            .boxed()
            .toList();
    return isBeyondChance(first, sums, MIN_CONCLUSIVE_DIGITS);
  }

  /** Whether most of a row's numbers are sums, with so many significant digits between them. */
  private boolean isBeyondChance(SampledRow row, List<Integer> sums, int digits) {
    return sums.size() * 2L >= nonZeroValueCount(row)
        && sums.stream()
                .filter(i -> hasSeveralTerms(i) && !sum(i).isSeries())
                .mapToInt(i -> significantDigits(row.cell(i)))
                .sum()
            >= digits;
  }

  private RowKind classifyAsTotal(SampledRow row, long above, boolean setApart) {
    boolean standsOut = setApart || hasLabelAmongValues(row);
    if (RecordPredicates.isLabelledTotal(row.fields())) {
      return standsOut || !matchingSums(row, ROUNDING_TOLERANCE).isEmpty()
          ? RowKind.TOTAL
          : RowKind.POSSIBLE_TOTAL;
    } else if (RecordPredicates.mentionsTotal(row.fields()) && row.typedValueCount() > 0) {
      return standsOut
              || matchingSums(row, ROUNDING_TOLERANCE).stream().anyMatch(this::hasSeveralTerms)
          ? RowKind.TOTAL
          : RowKind.POSSIBLE_TOTAL;
    }
    return standsOut || isGap(row, 0, above) ? classifyIrregular(row) : classifyBySums(row, above);
  }

  /**
   * Classifies a row whose shape differs from those above. Some of a total's numbers may be
   * averages.
   */
  private RowKind classifyIrregular(SampledRow row) {
    List<Integer> sums = matchingSums(row, ROUNDING_TOLERANCE);
    if (sums.size() * 2L >= nonZeroValueCount(row)
        && sums.stream().anyMatch(this::hasSeveralTerms)) {
      return RowKind.TOTAL;
    }
    return sums.stream().allMatch(i -> sum(i).isSeries()) ? RowKind.ROW : RowKind.POSSIBLE_TOTAL;
  }

  /**
   * Classifies a row that has the same shape as the others, by comparing it with the column sums.
   */
  private RowKind classifyBySums(SampledRow row, long above) {
    boolean hinted =
        isSummary(row) || (!isTypedColumn(0) && columns().anyMatch(i -> isGap(row, i, above)));
    List<Integer> sums =
        matchingSums(row, EXACT_TOLERANCE).stream()
            .filter(i -> hasSeveralTerms(i) && (hinted || !sum(i).isSeries()))
            .toList();
    if (sums.isEmpty()) {
      return isBeyondChance(row, matchingSums(row, ROUNDING_TOLERANCE), MIN_CONCLUSIVE_DIGITS)
          ? RowKind.POSSIBLE_TOTAL
          : RowKind.ROW;
    }
    int digits = sums.stream().mapToInt(i -> significantDigits(row.cell(i))).sum();
    if (sums.size() == nonZeroValueCount(row) && digits >= MIN_CONCLUSIVE_DIGITS) {
      return RowKind.TOTAL;
    }
    return hinted || sums.size() * 2L >= nonZeroValueCount(row) || digits >= MIN_CONCLUSIVE_DIGITS
        ? RowKind.POSSIBLE_TOTAL
        : RowKind.ROW;
  }

  /** Returns the columns in which a row's field equals the column's sum. */
  private List<Integer> matchingSums(SampledRow row, double tolerance) {
    return columns().filter(i -> sum(i).equalsField(row.cell(i), tolerance)).boxed().toList();
  }

  private boolean hasSeveralTerms(int column) {
    return sum(column).terms() > 1;
  }

  private boolean hasLabelAmongValues(SampledRow row) {
    String label = RecordPredicates.label(row.fields());
    return TypeInference.isText(label)
        && columns().anyMatch(i -> row.cell(i).equals(label) && isTypedColumn(i));
  }

  /** The number of non-zero typed values in a row. */
  private static long nonZeroValueCount(SampledRow row) {
    return row.cells().stream()
        .filter(cell -> TypeInference.isTypedValue(cell) && significantDigits(cell) > 0)
        .count();
  }

  /** Whether a row is a remark. A last row that is merely truncated must remain an error. */
  private boolean isRemark(SampledRow row, boolean setApart) {
    if (width == 1 || !isNote(row)) {
      return false;
    }
    return row.size() == 1
        ? row.afterBlank() || isTypedColumn(0) || row.cell(0).matches("(```|#).*")
        : setApart && (isTypedColumn(0) || row.cell(0).contains(": "));
  }

  /** Whether a row is empty in a column that every row above fills. */
  private boolean isGap(SampledRow row, int column, long above) {
    return row.cell(column).isEmpty() && sum(column).fields() == above;
  }

  private boolean isTypedColumn(int position) {
    return !declaredText.test(position)
        && TypeInference.isTypedValue(state.column(position).type());
  }

  private ColumnSum sum(int position) {
    return state.column(position).sum();
  }

  private IntStream columns() {
    return IntStream.range(0, width);
  }

  private static boolean isNote(SampledRow row) {
    return RecordPredicates.isRemark(row.fields()) && TypeInference.isText(row.cell(0));
  }

  private static boolean isSummary(SampledRow row) {
    return RecordPredicates.mentionsTotal(row.fields())
        || SUMMARY.matcher(RecordPredicates.label(row.fields())).matches();
  }

  private static int significantDigits(String cell) {
    return CharMatcher.is('0').trimFrom(CharMatcher.inRange('0', '9').retainFrom(cell)).length();
  }
}
