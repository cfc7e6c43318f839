package dev.duroc.catalog;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Tells whether a file that nothing declares starts with names, and that only data follows. */
final class FirstRow {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand )?(totals?|sum):?\\s*");

  private FirstRow() {}

  /**
   * Whether the first row is a header, which it is unless it is plainly data.
   *
   * @param below the type of each column, leaving the first row out
   * @param otherwise the answer where nothing tells
   */
  static boolean isHeader(Sample sample, List<SqlTypeName> below, boolean otherwise) {
    boolean anyValue = false;
    for (int i = 0; i < below.size(); i++) {
      SqlTypeName own = sample.type(i, 0, 1);
      if (own == SqlTypeName.VARCHAR && TypeInference.isValue(below.get(i))) {
        return true;
      }
      anyValue |=
          TypeInference.isValue(own)
              && TypeInference.widen(own, below.get(i)) != SqlTypeName.VARCHAR;
    }
    return anyValue ? namesYears(sample.firstRow()) : otherwise;
  }

  /** Refuses what a spreadsheet puts round its rows, which would make text of every number. */
  static void requireOnlyData(Sample sample, List<SqlTypeName> below) {
    List<String> first = sample.firstRow();
    int count = sample.rows().size();
    if (count > 1
        && sample.width() > 1
        && first.stream().skip(1).allMatch(String::isEmpty)
        && !TypeInference.isValue(sample.type(0, 0, 1))) {
      throw TableErrors.title(sample);
    }
    if (count < 3 || !below.contains(SqlTypeName.VARCHAR)) {
      return;
    }
    List<SqlTypeName> second =
        IntStream.range(0, below.size())
            .filter(i -> TypeInference.isValue(sample.type(i, 2, count)))
            .mapToObj(i -> sample.type(i, 1, 2))
            .toList();
    boolean allText =
        IntStream.range(0, below.size())
            .noneMatch(i -> TypeInference.isValue(sample.type(i, 1, 2)));
    if (second.size() > 1 && allText && second.contains(SqlTypeName.VARCHAR)) {
      throw TableErrors.notData(sample, 1, "a second line of the header");
    }
    String last = Objects.toString(sample.rows().get(count - 1).get(0), "");
    if (TOTAL.matcher(last).matches() && TypeInference.isValue(sample.type(0, 1, count - 1))) {
      throw TableErrors.notData(sample, count - 1, "a total");
    }
  }

  /** A header such as {@code country,2021,2022}. */
  private static boolean namesYears(List<String> row) {
    List<Integer> years =
        row.stream().filter(YEAR.asMatchPredicate()).map(Integer::valueOf).toList();
    return years.size() > 1
        && years.size()
            == row.stream().filter(name -> TypeInference.isValue(TypeInference.of(name))).count()
        && IntStream.range(1, years.size()).allMatch(i -> years.get(i) == years.get(i - 1) + 1);
  }
}
