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
 * The first records of a delimited file, cut by the delimiter that suits them best.
 *
 * @param linesAbove the lines that were skipped before them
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

  /** The rows but for comments, unless there are no others. */
  List<SampledRow> uncommented() {
    List<SampledRow> others = rows.stream().filter(row -> !row.isComment()).toList();
    return others.isEmpty() ? rows : others;
  }

  /** The type that one column has in the rows from {@code from} on, but for totals and remarks. */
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
                    || TypeInference.isValue(row.cell(column)))
        .forEach(row -> candidates.add(row.cell(column), file.name(), row.line()));
    return candidates.type();
  }

  /** Whether its one column would be several, some of values, if spaces separated fields. */
  public boolean looksSpaceSeparated() {
    List<SampledRow> lines = uncommented();
    if (usualWidth() != 1 || lines.size() < 2 || TypeInference.isValue(type(0, 1))) {
      return false;
    }
    List<List<String>> cut =
        lines.stream().map(row -> List.of(StringUtils.split(row.cell(0), ' '))).toList();
    int width = cut.get(0).size();
    return width > 1
        && cut.stream().allMatch(row -> row.size() == width)
        && IntStream.range(0, width)
            .anyMatch(i -> cut.stream().skip(1).allMatch(row -> TypeInference.isValue(row.get(i))));
  }

  private static boolean isRemark(SampledRow row) {
    return RecordPredicates.isRemark(row.fields()) && TypeInference.isWord(row.cell(0));
  }
}
