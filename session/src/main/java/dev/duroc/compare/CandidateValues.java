package dev.duroc.compare;

import dev.duroc.algebra.RelNodes;
import dev.duroc.compare.DataConstraints.Place;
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
 * The values that a column may be given, as its file would spell them.
 *
 * @param pointed those at and beside the constants that it is held against
 * @param ordinary those of the real data, and a few plain ones
 */
record CandidateValues(List<String> pointed, List<String> ordinary) {
  private static final int REAL_VALUES = 30;
  private static final Pattern WILDCARD = Pattern.compile("%|\\.\\*");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  static CandidateValues of(Place place, DataConstraints constraints) {
    RelDataType type = place.table().typeOf(place.column());
    Stream<String> pointed =
        constraints.domainOf(place).stream()
            .flatMap(linked -> constraints.constantsOf(linked).stream())
            .flatMap(constant -> Stream.concat(Stream.of(constant), around(constant, type)));
    return new CandidateValues(fitting(pointed, place), ordinary(place));
  }

  static List<String> ordinary(Place place) {
    return RelNodes.concat(
        real(place), fitting(usual(place.table().typeOf(place.column())), place));
  }

  private static List<String> real(Place place) {
    return place.table().real().stream()
        .flatMap(row -> Stream.ofNullable(row.get(place.column())))
        .filter(cell -> place.table().valueOf(place.column(), cell) != null)
        .distinct()
        .limit(REAL_VALUES)
        .toList();
  }

  /** None if the real file has a spelling of its own, as for dates, which a script may count on. */
  private static List<String> fitting(Stream<String> cells, Place place) {
    return !real(place).stream().allMatch(cell -> isPlain(place, cell))
        ? List.of()
        : cells
            .filter(cell -> !cell.isEmpty() && cell.equals(cell.strip()))
            .filter(cell -> !place.table().needsQuotes(cell) && isPlain(place, cell))
            .toList();
  }

  /** Whether a cell is a value of its column, spelled as SQL would. */
  private static boolean isPlain(Place place, String cell) {
    Object value = place.table().valueOf(place.column(), cell);
    if (value instanceof Number number
        && SqlTypeUtil.isNumeric(place.table().typeOf(place.column()))) {
      return NumberUtils.isParsable(cell)
          && ValueNormalizer.close(Double.parseDouble(cell), number.doubleValue());
    }
    return value != null
        && TypedValueFormatter.of(value, place.table().typeOf(place.column())).equals(cell);
  }

  private static Stream<String> usual(RelDataType type) {
    if (SqlTypeUtil.isNumeric(type)) {
      return Stream.of("0", "1", "2", "3", "-1", "2.5");
    } else if (SqlTypeUtil.isCharacter(type)) {
      return Stream.of("a", "b", "B", "ab");
    }
    return Stream.concat(
        Stream.of("true", "false", "09:30:00", "17:00:00"), around("2024-02-29", type));
  }

  private static Stream<String> around(String constant, RelDataType type) {
    if (SqlTypeUtil.isCharacter(type)) {
      String bare = WILDCARD.matcher(constant).replaceAll("").replace('_', 'x');
      String filled = WILDCARD.matcher(constant).replaceAll("x").replace('_', 'x');
      return Stream.of(bare, bare, filled, bare + "x", "x" + bare, StringUtils.swapCase(bare));
    } else if (SqlTypeUtil.isNumeric(type)) {
      return NumberUtils.isParsable(constant)
          ? around(new BigDecimal(constant), type)
          : Stream.of();
    }
    String day =
        YEAR.matcher(constant).matches() ? constant + "-01-01" : StringUtils.left(constant, 10);
    if (!(SqlValueParser.read(day, SqlTypeName.DATE) instanceof Integer days)) {
      return Stream.of();
    }
    return IntStream.of(0, 0, -1, 1, 20)
        .mapToObj(step -> LocalDate.ofEpochDay((long) days + step).toString())
        .flatMap(date -> Stream.of(date, date + " 00:00:00", date + " 12:30:00"));
  }

  private static Stream<String> around(BigDecimal constant, RelDataType type) {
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
