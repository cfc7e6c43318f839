package dev.duroc.catalog.survey;

import dev.duroc.diagnostic.Diagnostic;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Tells whether the first row of a table holds names, and whether the second holds units. A name is
 * a field that the column below it could not hold.
 */
public final class HeaderDetection {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern SURE_UNIT = Pattern.compile("[(\\[].*[)\\]]|[\\p{Sc}%‰°].{0,2}");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");
  private static final Pattern CODE = Pattern.compile("[+0][\\d\\h]+");
  private static final int SHORT_UNIT = 3;

  private HeaderDetection() {}

  /**
   * Whether a row is a header, which it is unless it is plainly data.
   *
   * @param otherwise the answer where nothing tells
   */
  public static boolean isHeader(Opening opening, int index, boolean otherwise) {
    return namesValues(opening, index) || (otherwise && !holdsValues(opening, index));
  }

  /**
   * A warning, if the first row may well be the opposite of what it is read as.
   *
   * @param partFile whether a program wrote the file, and so most likely no header
   */
  public static Optional<Diagnostic> doubt(Layout layout, boolean partFile) {
    Opening opening = layout.opening();
    int top = layout.top();
    if (!layout.header()) {
      return !partFile && mayBeNumberedHeader(opening, top)
          ? Optional.of(SurveyErrors.mayBeHeader(layout))
          : Optional.empty();
    } else if (top + 1 == opening.rows().size() && !partFile) {
      return Optional.empty();
    }
    return mayBeData(layout, partFile)
        ? Optional.of(SurveyErrors.mayBeData(layout))
        : Optional.empty();
  }

  /** Whether a row has a name above a column of values, or years above other numbers. */
  static boolean namesValues(Opening opening, int index) {
    return columns(opening, index).anyMatch(i -> isName(opening, index, i))
        || namesYears(opening, index);
  }

  /** Whether the rows below one have any column of values. */
  static boolean isAboveValues(Opening opening, int index) {
    return columns(opening, index).anyMatch(i -> TypeInference.isValue(opening.type(i, index + 1)));
  }

  /** Whether a row has no values, but a word above some: a row of data would hardly have that. */
  static boolean mayContinueHeader(Opening opening, int index, IntPredicate declaredText) {
    return index + 1 < opening.rows().size()
        && opening.rows().get(index).values() == 0
        && !opening.rows().get(index).isComment()
        && columns(opening, index)
            .anyMatch(i -> !declaredText.test(i) && isName(opening, index, i));
  }

  /** Whether such a row has nothing else, as {@code ,kg,%} has not. */
  static boolean isUnits(Opening opening, int index, IntPredicate declaredText) {
    if (!mayContinueHeader(opening, index, declaredText)) {
      return false;
    }
    Row row = opening.rows().get(index);
    List<String> units =
        columns(opening, index)
            .filter(i -> !declaredText.test(i) && isName(opening, index, i))
            .mapToObj(row::cell)
            .toList();
    boolean nothingElse =
        row.cells().stream()
            .allMatch(
                cell ->
                    !TypeInference.isWord(cell)
                        || units.contains(cell)
                        || SURE_UNIT.matcher(cell).matches());
    return nothingElse
        && (units.size() > 1
            || SURE_UNIT.matcher(units.get(0)).matches()
            || (row.cell(0).isEmpty() && units.get(0).length() <= SHORT_UNIT));
  }

  private static boolean isName(Opening opening, int index, int column) {
    String cell = opening.rows().get(index).cell(column);
    if (cell.isEmpty() || TypeInference.isStandIn(cell)) {
      return false;
    }
    SqlTypeName below = opening.type(column, index + 1);
    // A code such as 007 above other digits is one of them.
    return TypeInference.isValue(below)
        && !CODE.matcher(cell).matches()
        && TypeInference.widen(below, TypeInference.ofField(cell)) == SqlTypeName.VARCHAR;
  }

  private static boolean holdsValues(Opening opening, int index) {
    return columns(opening, index).anyMatch(i -> isValueOfColumn(opening, index, i));
  }

  private static boolean isValueOfColumn(Opening opening, int index, int column) {
    return TypeInference.isValue(opening.rows().get(index).cell(column))
        && opening.type(column, index) != SqlTypeName.VARCHAR;
  }

  /** A header such as {@code country,2021,2022}. */
  private static boolean namesYears(Opening opening, int index) {
    Row row = opening.rows().get(index);
    List<Integer> years =
        row.cells().stream().filter(YEAR.asMatchPredicate()).map(Integer::valueOf).toList();
    return years.size() > 1
        && years.size() == row.values()
        && IntStream.range(1, years.size()).allMatch(i -> years.get(i) == years.get(i - 1) + 1)
        && columns(opening, index).anyMatch(i -> isLoneYear(opening, index, i));
  }

  private static boolean isLoneYear(Opening opening, int index, int column) {
    List<Row> below = opening.rows().subList(index + 1, opening.rows().size());
    return YEAR.matcher(opening.rows().get(index).cell(column)).matches()
        && below.stream().filter(row -> YEAR.matcher(row.cell(column)).matches()).count() * 2
            <= below.size();
  }

  private static boolean mayBeData(Layout layout, boolean partFile) {
    Opening opening = layout.opening();
    int top = layout.top();
    if (namesValues(opening, top)) {
      return columns(opening, top)
          .anyMatch(i -> isValueOfColumn(opening, top, i) && !isLoneYear(opening, top, i));
    }
    // Data frames are saved with their index in a first column that has no name.
    boolean onlyIndexUnnamed =
        layout.first().cells().lastIndexOf("") == 0
            && top + 1 < opening.rows().size()
            && opening.rows().get(top + 1).cell(0).matches("[01]");
    return !onlyIndexUnnamed
        && (partFile
            || isAboveValues(opening, top)
            || layout.first().cells().stream().anyMatch(CODE.asMatchPredicate()));
  }

  /** Columns are numbered in order, from the first or from the one after the rows' labels. */
  private static boolean mayBeNumberedHeader(Opening opening, int index) {
    List<Row> rows = opening.rows();
    if (index + 1 == rows.size()) {
      return false;
    }
    Row row = rows.get(index);
    boolean labelled = !TypeInference.isValue(row.cell(0));
    int order = order(row);
    return columns(opening, index).anyMatch(i -> isLoneYear(opening, index, i) && row.values() == 1)
        || (order > 0
            && (labelled || rows.stream().skip(index + 1L).allMatch(r -> order(r) < order)));
  }

  /** 2 if a row ends in numbers that count up by one, 1 if they just rise or fall, and else 0. */
  private static int order(Row row) {
    List<String> cells =
        row.cells().stream().dropWhile(cell -> !NUMBER.matcher(cell).matches()).toList();
    if (cells.size() < 2 || !cells.stream().allMatch(NUMBER.asMatchPredicate())) {
      return 0;
    }
    List<BigDecimal> steps =
        IntStream.range(1, cells.size())
            .mapToObj(i -> new BigDecimal(cells.get(i)).subtract(new BigDecimal(cells.get(i - 1))))
            .toList();
    if (steps.stream().allMatch(BigDecimal.ONE::equals)) {
      return 2;
    }
    boolean falls = steps.size() > 1 && steps.stream().allMatch(step -> step.signum() < 0);
    return falls || steps.stream().allMatch(step -> step.signum() > 0) ? 1 : 0;
  }

  private static IntStream columns(Opening opening, int index) {
    return IntStream.range(0, opening.rows().get(index).size());
  }
}
