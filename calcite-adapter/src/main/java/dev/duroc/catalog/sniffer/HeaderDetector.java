package dev.duroc.catalog.sniffer;

import dev.duroc.diagnostic.Diagnostic;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Detects whether the first row of a table is a header, and whether the second holds units. A field
 * counts as a name if it does not fit the type of the column below it.
 */
public final class HeaderDetector {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern DEFINITE_UNIT = Pattern.compile("[(\\[].*[)\\]]|[\\p{Sc}%‰°].{0,2}");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");
  private static final Pattern CODE = Pattern.compile("[+0][\\d\\h]+");
  private static final int MAX_SHORT_UNIT_LENGTH = 3;

  private HeaderDetector() {}

  /**
   * Whether a row is a header, which it is unless it is clearly data.
   *
   * @param otherwise the result if there is no evidence either way
   */
  public static boolean isHeader(CsvSample sample, int index, boolean otherwise) {
    return namesTypedColumn(sample, index) || (otherwise && !hasTypedValue(sample, index));
  }

  /**
   * Returns a warning if the first row is read as a header but may be data, or the reverse.
   *
   * @param partFile whether a program wrote the file, which then probably has no header
   */
  public static Optional<Diagnostic> ambiguityWarning(CsvLayout layout, boolean partFile) {
    CsvSample sample = layout.sample();
    int start = layout.tableStart();
    if (!layout.header()) {
      return !partFile && mayBeNumberedHeader(sample, start)
          ? Optional.of(SnifferErrors.mayBeHeader(layout))
          : Optional.empty();
    } else if (start + 1 == sample.rows().size() && !partFile) {
      return Optional.empty();
    }
    return mayBeData(layout, partFile)
        ? Optional.of(SnifferErrors.mayBeData(layout))
        : Optional.empty();
  }

  /** Whether a row has a name above a column of typed values, or years above other numbers. */
  static boolean namesTypedColumn(CsvSample sample, int index) {
    return columns(sample, index).anyMatch(i -> isName(sample, index, i))
        || isYearHeader(sample, index);
  }

  /** Whether a row has only names, each above a column of values. */
  static boolean namesEveryColumn(CsvSample sample, int index) {
    return sample.rows().get(index).size() > 1
        && columns(sample, index).allMatch(i -> isName(sample, index, i));
  }

  /** Whether any column below a row holds typed values. */
  static boolean isAboveTypedColumn(CsvSample sample, int index) {
    return columns(sample, index)
        .anyMatch(i -> TypeInference.isTypedValue(sample.type(i, index + 1)));
  }

  /** Whether a row has more words above columns of values than it has values, unlike data. */
  static boolean mayContinueHeader(CsvSample sample, int index, IntPredicate declaredText) {
    if (index + 1 >= sample.rows().size() || sample.rows().get(index).isComment()) {
      return false;
    }
    SampledRow row = sample.rows().get(index);
    return hasOnlyDashes(row)
        || columns(sample, index)
                .filter(i -> !declaredText.test(i) && isName(sample, index, i))
                .count()
            > row.typedValueCount();
  }

  /** Whether a row has nothing but units, as {@code ,kg,%} has. */
  static boolean isUnits(CsvSample sample, int index, IntPredicate declaredText) {
    if (!mayContinueHeader(sample, index, declaredText)
        || sample.rows().get(index).typedValueCount() > 0) {
      return false;
    } else if (hasOnlyDashes(sample.rows().get(index))) {
      return true;
    }
    SampledRow row = sample.rows().get(index);
    List<String> units =
        columns(sample, index)
            .filter(i -> !declaredText.test(i) && isName(sample, index, i))
            .mapToObj(row::cell)
            .toList();
    boolean nothingElse =
        row.cells().stream()
            .allMatch(
                cell ->
                    !TypeInference.isText(cell)
                        || units.contains(cell)
                        || DEFINITE_UNIT.matcher(cell).matches());
    return nothingElse
        && (units.size() > 1
            || DEFINITE_UNIT.matcher(units.get(0)).matches()
            || (row.cell(0).isEmpty() && units.get(0).length() <= MAX_SHORT_UNIT_LENGTH));
  }

  /** A dash is the unit of a dimensionless number, and a run of them underlines a header. */
  private static boolean hasOnlyDashes(SampledRow row) {
    return row.size() > 1 && row.cells().stream().allMatch(cell -> cell.matches("-*"));
  }

  private static boolean isName(CsvSample sample, int index, int column) {
    String cell = sample.rows().get(index).cell(column);
    if (cell.isEmpty() || TypeInference.isNullMarker(cell)) {
      return false;
    }
    SqlTypeName below = sample.type(column, index + 1);
    // A code such as 007 above other digits is data, not a name.
    return TypeInference.isTypedValue(below)
        && !CODE.matcher(cell).matches()
        && TypeInference.widen(below, TypeInference.ofField(cell)) == SqlTypeName.VARCHAR;
  }

  private static boolean hasTypedValue(CsvSample sample, int index) {
    return columns(sample, index).anyMatch(i -> isValueOfColumn(sample, index, i));
  }

  private static boolean isValueOfColumn(CsvSample sample, int index, int column) {
    return TypeInference.isTypedValue(sample.rows().get(index).cell(column))
        && sample.type(column, index) != SqlTypeName.VARCHAR;
  }

  /** Whether a row is a header of consecutive years, such as {@code country,2021,2022}. */
  private static boolean isYearHeader(CsvSample sample, int index) {
    SampledRow row = sample.rows().get(index);
    List<Integer> years =
        row.cells().stream().filter(YEAR.asMatchPredicate()).map(Integer::valueOf).toList();
    return years.size() > 1
        && years.size() == row.typedValueCount()
        && IntStream.range(1, years.size()).allMatch(i -> years.get(i) == years.get(i - 1) + 1)
        && columns(sample, index).anyMatch(i -> isLoneYear(sample, index, i));
  }

  private static boolean isLoneYear(CsvSample sample, int index, int column) {
    List<SampledRow> below = sample.rows().subList(index + 1, sample.rows().size());
    return YEAR.matcher(sample.rows().get(index).cell(column)).matches()
        && below.stream().filter(row -> YEAR.matcher(row.cell(column)).matches()).count() * 2
            <= below.size();
  }

  private static boolean mayBeData(CsvLayout layout, boolean partFile) {
    CsvSample sample = layout.sample();
    int start = layout.tableStart();
    if (namesTypedColumn(sample, start)) {
      return columns(sample, start)
          .anyMatch(i -> isValueOfColumn(sample, start, i) && !isLoneYear(sample, start, i));
    }
    // Data frames are saved with their index in a first column that has no name.
    boolean onlyIndexUnnamed =
        layout.first().cells().lastIndexOf("") == 0
            && start + 1 < sample.rows().size()
            && sample.rows().get(start + 1).cell(0).matches("[01]");
    return !onlyIndexUnnamed
        && (partFile
            || isAboveTypedColumn(sample, start)
            || layout.first().cells().stream().anyMatch(CODE.asMatchPredicate()));
  }

  /**
   * Whether a row of numbers may be a header. Columns are numbered in order, from the first or from
   * the one after the row labels.
   */
  private static boolean mayBeNumberedHeader(CsvSample sample, int index) {
    List<SampledRow> rows = sample.rows();
    if (index + 1 == rows.size()) {
      return false;
    }
    SampledRow row = rows.get(index);
    boolean labelled = !TypeInference.isTypedValue(row.cell(0));
    int score = sequenceScore(row);
    return columns(sample, index)
            .anyMatch(i -> isLoneYear(sample, index, i) && row.typedValueCount() == 1)
        || (score > 0
            && (labelled
                || rows.stream().skip(index + 1L).allMatch(r -> sequenceScore(r) < score)));
  }

  /**
   * Returns 2 if a row ends in numbers that count up by one, 1 if they merely rise or fall, and
   * otherwise 0.
   */
  private static int sequenceScore(SampledRow row) {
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

  private static IntStream columns(CsvSample sample, int index) {
    return IntStream.range(0, sample.rows().get(index).size());
  }
}
