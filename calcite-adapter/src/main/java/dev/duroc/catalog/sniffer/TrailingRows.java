package dev.duroc.catalog.sniffer;

import dev.duroc.records.RecordPredicates;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The last rows that a scan has read. It does not add up whole columns, so these only tell whether
 * the file needs a survey of every row, in which {@link FooterDetector} decides.
 */
public final class TrailingRows {
  private static final int KEPT = 32;

  /** How many rows, such as an average, may follow a total. */
  private static final int AFTER_TOTAL = 4;

  /** How many times smaller than the last rows' numbers those of the whole file may be. */
  private static final double SLACK = 10;

  private final List<List<@Nullable String>> rows = new ArrayList<>();

  public void add(List<@Nullable String> row) {
    if (rows.size() > KEPT) {
      rows.remove(0);
    }
    rows.add(row);
  }

  /** Whether they may end a file of at least {@code count} rows with a total or a remark. */
  public boolean mayBeFooter(long count) {
    if (rows.isEmpty()) {
      return false;
    }
    List<@Nullable String> last = rows.get(rows.size() - 1);
    List<List<@Nullable String>> before = rows.subList(0, rows.size() - 1);
    return rows.stream()
            .skip(Math.max(0, before.size() - AFTER_TOTAL))
            .anyMatch(RecordPredicates::isLabelledTotal)
        || RecordPredicates.mentionsTotal(last)
        || (RecordPredicates.isRemark(last) && RecordPredicates.cell(last, 0).contains(" "))
        || (before.size() > 1 && (startsUnlike(last, before) || holdsSums(last, before, count)));
  }

  /** Whether a row starts with a word below values, or has no label below rows that all have. */
  private static boolean startsUnlike(
      List<@Nullable String> last, List<List<@Nullable String>> before) {
    if (TypeInference.isWord(RecordPredicates.cell(last, 0))) {
      return before.stream().allMatch(row -> TypeInference.isValue(RecordPredicates.cell(row, 0)));
    }
    return RecordPredicates.cell(last, 0).isEmpty()
        && before.stream().noneMatch(row -> RecordPredicates.cell(row, 0).isEmpty())
        && IntStream.range(0, last.size())
            .noneMatch(i -> TypeInference.isWord(RecordPredicates.cell(last, i)));
  }

  /** Whether half of a row's numbers are as large as sums would be. */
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
    if (Math.abs(value - sum) <= value * FooterDetector.ROUNDED) {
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
