package dev.duroc.compare;

import dev.duroc.algebra.RelNodes;
import dev.duroc.compare.DataConstraints.TableColumn;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypedValueFormatter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * The values that the data generator may put in a column, as text in the format of the table's
 * file.
 *
 * @param targeted values at and near the constants that the column is compared with
 * @param ordinary values from the real data, and a few simple defaults
 */
record CandidateValues(List<String> targeted, List<String> ordinary) {
  private static final int MAX_REAL_VALUES = 30;
  private static final Pattern WILDCARD = Pattern.compile("%|\\.\\*");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  static CandidateValues of(TableColumn tableColumn, DataConstraints constraints) {
    RelDataType type = tableColumn.table().typeOf(tableColumn.column());
    Stream<String> targeted =
        constraints.domainOf(tableColumn).stream()
            .flatMap(linked -> constraints.constantsOf(linked).stream())
            .flatMap(constant -> Stream.concat(Stream.of(constant), neighbours(constant, type)));
    return new CandidateValues(validFor(targeted, tableColumn), ordinary(tableColumn));
  }

  static List<String> ordinary(TableColumn tableColumn) {
    return RelNodes.concat(
        real(tableColumn),
        validFor(defaults(tableColumn.table().typeOf(tableColumn.column())), tableColumn));
  }

  private static List<String> real(TableColumn tableColumn) {
    return tableColumn.table().realRows().stream()
        .flatMap(row -> Stream.ofNullable(row.get(tableColumn.column())))
        .filter(cell -> tableColumn.table().valueOf(tableColumn.column(), cell) != null)
        .distinct()
        .limit(MAX_REAL_VALUES)
        .toList();
  }

  /**
   * The values that are valid for the column and need no quoting. Returns none if the real file
   * uses a format of its own, as for dates, because a script may rely on that format.
   */
  private static List<String> validFor(Stream<String> cells, TableColumn tableColumn) {
    return !real(tableColumn).stream().allMatch(cell -> isCanonical(tableColumn, cell))
        ? List.of()
        : cells
            .filter(cell -> !cell.isEmpty() && cell.equals(cell.strip()))
            .filter(
                cell -> !tableColumn.table().needsQuotes(cell) && isCanonical(tableColumn, cell))
            .toList();
  }

  /** Whether a cell is a valid value of its column, written as SQL would print it. */
  private static boolean isCanonical(TableColumn tableColumn, String cell) {
    Object value = tableColumn.table().valueOf(tableColumn.column(), cell);
    if (value instanceof Number number
        && SqlTypeUtil.isNumeric(tableColumn.table().typeOf(tableColumn.column()))) {
      return NumberUtils.isParsable(cell)
          && ValueNormalizer.isClose(Double.parseDouble(cell), number.doubleValue());
    }
    return value != null
        && TypedValueFormatter.of(value, tableColumn.table().typeOf(tableColumn.column()))
            .equals(cell);
  }

  private static Stream<String> defaults(RelDataType type) {
    if (SqlTypeUtil.isNumeric(type)) {
      return Stream.of("0", "1", "2", "3", "-1", "2.5");
    } else if (SqlTypeUtil.isCharacter(type)) {
      return Stream.of("a", "b", "B", "ab");
    }
    return Stream.concat(
        Stream.of("true", "false", "09:30:00", "17:00:00"), neighbours("2024-02-29", type));
  }

  private static Stream<String> neighbours(String constant, RelDataType type) {
    if (SqlTypeUtil.isCharacter(type)) {
      String bare = WILDCARD.matcher(constant).replaceAll("").replace('_', 'x');
      String filled = WILDCARD.matcher(constant).replaceAll("x").replace('_', 'x');
      return Stream.of(bare, bare, filled, bare + "x", "x" + bare, StringUtils.swapCase(bare));
    } else if (SqlTypeUtil.isNumeric(type)) {
      return NumberUtils.isParsable(constant)
          ? neighbours(new BigDecimal(constant), type)
          : Stream.of();
    }
    String day =
        YEAR.matcher(constant).matches() ? constant + "-01-01" : StringUtils.left(constant, 10);
    if (!(SqlValueParser.read(day, SqlTypeName.DATE) instanceof Integer days)) {
      return Stream.of();
    }
    String offset =
        type.getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE ? "+00" : "";
    return IntStream.of(0, 0, -1, 1, 20)
        .mapToObj(step -> LocalDate.ofEpochDay((long) days + step).toString())
        .flatMap(date -> Stream.of(date, date + " 00:00:00" + offset, date + " 12:30:00" + offset));
  }

  private static Stream<String> neighbours(BigDecimal constant, RelDataType type) {
    int scale =
        SqlTypeUtil.isIntType(type)
            ? 0
            : type.getScale() > 0 && type.getScale() < 4 ? type.getScale() : 1;
    BigDecimal at = constant.setScale(scale, RoundingMode.FLOOR);
    BigDecimal half = at.divide(BigDecimal.valueOf(2), RoundingMode.FLOOR);
    return Stream.of(at, at.add(at.ulp()), at.subtract(at.ulp()), half, at.add(at))
        .map(BigDecimal::toPlainString);
  }
}
