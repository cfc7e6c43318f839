package dev.duroc.catalog.survey;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/** Tells what stands above the data of a file that a person saved: a title, names, and units. */
public final class Headings {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern IN_BRACKETS = Pattern.compile("[(\\[].*[)\\]]");
  private static final Pattern UNIT = Pattern.compile(".{1,3}|" + IN_BRACKETS);
  private static final int LONGEST_TITLE = 20;

  private Headings() {}

  /** Which row is the table's first, below any title or details of the export. */
  public static int top(Opening opening) {
    List<Row> rows = opening.rows();
    int width = opening.usualWidth();
    int full =
        rows.stream().filter(row -> row.size() == width).mapToInt(Row::filled).max().orElse(0);
    int top = 0;
    while (top < Math.min(LONGEST_TITLE, rows.size()) && isSlight(rows, top, width, full)) {
      top++;
    }
    if (top + 2 < rows.size() && namesGroups(opening, top)) {
      return top + 1;
    }
    if (top == 0 || top == rows.size() || !isNames(rows.get(top))) {
      return 0;
    }
    // Among nothing but words, a short row may be data, or one column that lacks its quotes.
    boolean setApart = rows.get(top).afterBlank() || (width > 2 && rows.get(0).size() < width);
    return setApart || standsOverValues(opening, top) ? top : 0;
  }

  /**
   * Whether a row is a header, which it is unless it is plainly data.
   *
   * @param otherwise the answer where nothing tells
   */
  public static boolean isHeader(Opening opening, int index, boolean otherwise) {
    if (standsOverValues(opening, index)) {
      return true;
    }
    Row row = opening.rows().get(index);
    boolean anyValue =
        IntStream.range(0, row.size())
            .anyMatch(
                i ->
                    TypeInference.isValue(row.cell(i))
                        && opening.type(i, index) != SqlTypeName.VARCHAR);
    return anyValue ? namesYears(row) : otherwise;
  }

  /** Whether a row below the header only says more about the columns, as {@code ,kg,%} does. */
  static boolean isUnits(Opening opening, int index, IntPredicate declaredText) {
    if (index + 1 >= opening.rows().size() || opening.rows().get(index).values() > 0) {
      return false;
    }
    Row row = opening.rows().get(index);
    int overValues = 0;
    for (int i = 0; i < row.size(); i++) {
      String cell = row.cell(i);
      if (TypeInference.isWord(cell)
          && !declaredText.test(i)
          && TypeInference.isValue(opening.type(i, index + 1))) {
        overValues++;
      } else if (!cell.isEmpty() && !IN_BRACKETS.matcher(cell).matches()) {
        return false;
      }
    }
    return overValues > 1
        || (overValues == 1
            && row.cell(0).isEmpty()
            && UNIT.matcher(String.join("", row.cells())).matches());
  }

  private static boolean isSlight(List<Row> rows, int index, int width, int full) {
    Row row = rows.get(index);
    boolean aboveBlank =
        rows.stream().limit(LONGEST_TITLE).skip(index + 1L).anyMatch(Row::afterBlank);
    return (row.cell(0).startsWith("#")
            && (row.size() != width || (index > 0 && row.cell(0).startsWith("# "))))
        || (row.filled() < full
            && (row.filled() == 1
                || row.filled() * 2 <= full
                || (aboveBlank && row.filled() == 2)));
  }

  /** Whether a row has names for groups of columns, with the columns' own names below it. */
  private static boolean namesGroups(Opening opening, int index) {
    Row row = opening.rows().get(index);
    Row below = opening.rows().get(index + 1);
    return row.values() == 0
        && row.cells().stream().filter(String::isEmpty).count() * 2 >= row.size()
        && below.cells().stream().allMatch(TypeInference::isWord)
        && standsOverValues(opening, index + 1);
  }

  private static boolean standsOverValues(Opening opening, int index) {
    Row row = opening.rows().get(index);
    return IntStream.range(0, row.size())
        .anyMatch(
            i ->
                TypeInference.isWord(row.cell(i))
                    && TypeInference.isValue(opening.type(i, index + 1)));
  }

  private static boolean isNames(Row row) {
    return row.filled() > 1 && (row.values() == 0 || namesYears(row));
  }

  /** A header such as {@code country,2021,2022}. */
  private static boolean namesYears(Row row) {
    List<Integer> years =
        row.cells().stream().filter(YEAR.asMatchPredicate()).map(Integer::valueOf).toList();
    return years.size() > 1
        && years.size() == row.values()
        && IntStream.range(1, years.size()).allMatch(i -> years.get(i) == years.get(i - 1) + 1);
  }
}
