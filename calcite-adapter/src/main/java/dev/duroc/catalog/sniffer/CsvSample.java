package dev.duroc.catalog.sniffer;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.records.RecordPredicates;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;

/**
 * The first records of a delimited file, split with the detected dialect: the delimiter that fits
 * them best.
 *
 * @param linesAbove the number of lines that were skipped before them
 */
public record CsvSample(TextFile file, CsvDialect dialect, long linesAbove, List<SampledRow> rows) {
  /** The number of fields that most rows have. */
  public int usualWidth() {
    Multiset<Integer> widths =
        HashMultiset.create(Lists.transform(uncommented(), SampledRow::size));
    return widths.elementSet().stream()
        .max(Comparator.<Integer>comparingInt(widths::count).thenComparingInt(width -> width))
        .orElse(0);
  }

  /** The rows that are not comments, or all the rows if there are only comments. */
  List<SampledRow> uncommented() {
    List<SampledRow> others = rows.stream().filter(row -> !row.isComment()).toList();
    return others.isEmpty() ? rows : others;
  }

  /**
   * Infers the type of one column from the rows starting at {@code from}, ignoring totals and
   * remarks.
   */
  SqlTypeName type(int column, int from) {
    TypeCandidates candidates = new TypeCandidates();
    int width = usualWidth();
    rows.stream()
        .skip(from)
        .filter(row -> row.size() >= width || dialect.nullPadding())
        .filter(row -> !row.isComment() && !(column == 0 && width > 1 && isRemark(row)))
        .filter(
            row ->
                !RecordPredicates.mentionsTotal(row.fields())
                    || TypeInference.isTypedValue(row.cell(column)))
        .forEach(row -> candidates.add(row.cell(column), file.name(), row.line()));
    return candidates.type();
  }

  /**
   * Whether splitting the only column at spaces would yield several columns, some of them of typed
   * values.
   */
  public boolean looksSpaceSeparated() {
    List<SampledRow> lines = uncommented();
    if (usualWidth() != 1 || lines.size() < 2 || TypeInference.isTypedValue(type(0, 1))) {
      return false;
    }
    List<List<String>> splitLines =
        lines.stream().map(row -> List.of(StringUtils.split(row.cell(0), ' '))).toList();
    int width = splitLines.get(0).size();
    return width > 1
        && splitLines.stream().allMatch(row -> row.size() == width)
        && IntStream.range(0, width)
            .anyMatch(
                i ->
                    splitLines.stream()
                        .skip(1)
                        .allMatch(row -> TypeInference.isTypedValue(row.get(i))));
  }

  private static boolean isRemark(SampledRow row) {
    return RecordPredicates.isRemark(row.fields()) && TypeInference.isText(row.cell(0));
  }
}
