package dev.duroc.catalog.sniffer;

import dev.duroc.records.RecordPredicates;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The last rows that a scan has read. A scan does not sum whole columns, so these rows only
 * indicate whether the whole file must be sniffed, for {@link FooterDetector} to decide.
 */
public final class TrailingRows {
  private static final int MAX_ROWS = 32;

  /** The maximum number of rows, such as an average, that may follow a total. */
  private static final int MAX_ROWS_AFTER_TOTAL = 4;

  /** The factor by which the whole file's numbers may be smaller than those of the last rows. */
  private static final double SLACK = 10;

  private final List<List<@Nullable String>> rows = new ArrayList<>();

  public void add(List<@Nullable String> row) {
    if (rows.size() > MAX_ROWS) {
      rows.remove(0);
    }
    rows.add(row);
  }

  /**
   * Whether these rows, at the end of a file of at least {@code count} rows, may include a total or
   * a remark.
   */
  public boolean mayBeFooter(long count) {
    if (rows.isEmpty()) {
      return false;
    }
    List<@Nullable String> last = rows.get(rows.size() - 1);
    List<List<@Nullable String>> before = rows.subList(0, rows.size() - 1);
    return rows.stream()
            .skip(Math.max(0, before.size() - MAX_ROWS_AFTER_TOTAL))
            .anyMatch(RecordPredicates::isLabelledTotal)
        || RecordPredicates.mentionsTotal(last)
        || (RecordPredicates.isRemark(last) && RecordPredicates.cell(last, 0).contains(" "))
        || (before.size() > 1
            && (hasIrregularFirstField(last, before) || holdsSums(last, before, count)));
  }

  /**
   * Whether a row starts with text below typed values, or has no label below rows that all have
   * one.
   */
  private static boolean hasIrregularFirstField(
      List<@Nullable String> last, List<List<@Nullable String>> before) {
    if (TypeInference.isText(RecordPredicates.cell(last, 0))) {
      return before.stream()
          .allMatch(row -> TypeInference.isTypedValue(RecordPredicates.cell(row, 0)));
    }
    return RecordPredicates.cell(last, 0).isEmpty()
        && before.stream().noneMatch(row -> RecordPredicates.cell(row, 0).isEmpty())
        && IntStream.range(0, last.size())
            .noneMatch(i -> TypeInference.isText(RecordPredicates.cell(last, i)));
  }

  /** Whether at least half of a row's numbers are large enough to be column sums. */
  private static boolean holdsSums(
      List<@Nullable String> last, List<List<@Nullable String>> before, long count) {
    int numbers = 0;
    int large = 0;
    for (int i = 0; i < last.size(); i++) {
      double value = Math.abs(number(last, i));
      if (value > 0) {
        numbers++;
        large += isAsLargeAsSum(value, before, i, count) ? 1 : 0;
      }
    }
    return numbers > 0 && large * 2 >= numbers;
  }

  private static boolean isAsLargeAsSum(
      double value, List<List<@Nullable String>> before, int column, long count) {
    DoubleSummaryStatistics seen =
        before.stream().mapToDouble(row -> number(row, column)).summaryStatistics();
    double sum = Math.abs(seen.getSum());
    if (Math.abs(value - sum) <= value * FooterDetector.ROUNDING_TOLERANCE) {
      return true;
    } else if (seen.getMin() < 0 && seen.getMax() > 0) {
      // Numbers of both signs partly cancel out.
      return value > 2 * (seen.getMax() - seen.getMin());
    }
    return sum > 0 && value >= sum * Math.max(1, count / (SLACK * before.size()));
  }

  private static double number(List<@Nullable String> row, int column) {
    LocalizedValue value = LocalizedValue.of(RecordPredicates.cell(row, column));
    return ColumnSum.number(value.american() == null ? value.european() : value.american());
  }
}
