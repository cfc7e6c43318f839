package dev.duroc.format.columnar;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.Bag;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions that the readers and writers of several formats need. */
public final class FileValues {
  /** 1582-10-15, when the Gregorian calendar started. */
  private static final long FIRST_GREGORIAN_DAY = -141_427;

  private FileValues() {}

  /** Checks a date. DuckDB and PostgreSQL's tools write the largest numbers for infinity. */
  public static int date(long day) {
    return day >= Integer.MAX_VALUE
        ? Integer.MAX_VALUE
        : day <= -Integer.MAX_VALUE ? Integer.MIN_VALUE : Timestamps.checkedDate(day);
  }

  /** Converts a count of some unit to microseconds, rounding down. */
  public static long micros(long count, TimeUnit unit) {
    if (count == Long.MAX_VALUE || count <= -Long.MAX_VALUE) {
      return count > 0 ? Timestamps.INFINITY : Timestamps.MINUS_INFINITY;
    }
    return unit == TimeUnit.NANOSECONDS
        ? Math.floorDiv(count, Timestamps.NANOS_PER_MICRO)
        : Math.multiplyExact(count, unit.toMicros(1));
  }

  /**
   * Renumbers a day that Hive or Spark 2 counted in the Julian calendar, so that its date stays.
   */
  public static long fromHybridDay(long day) {
    if (day >= FIRST_GREGORIAN_DAY) {
      return day;
    }
    GregorianCalendar hybrid = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
    hybrid.setTimeInMillis(TimeUnit.DAYS.toMillis(day));
    int year = hybrid.get(Calendar.YEAR);
    return LocalDate.of(
            hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            hybrid.get(Calendar.MONTH) + 1,
            1)
        .plusDays(hybrid.get(Calendar.DAY_OF_MONTH) - 1L)
        .toEpochDay();
  }

  /** Like {@link #fromHybridDay}, for a timestamp. */
  public static long fromHybridTimestamp(long micros) {
    long day = Math.floorDiv(micros, Timestamps.MICROS_PER_DAY);
    return Timestamps.isFinite(micros)
        ? micros + (fromHybridDay(day) - day) * Timestamps.MICROS_PER_DAY
        : micros;
  }

  /** The text under which a map holds the value of a key of any scalar type. */
  public static String mapKey(@Nullable Object key, DataType type) {
    return type.entry().format(requireNonNull(key, "a key of a map is null"), SqlTimeZone.UTC);
  }

  /** The type of a map, whose keys must have a form as text. */
  public static DataType mapType(DataType key, DataType value) {
    return key.kind().isScalar()
        ? DataType.map(value)
        : DataType.unsupported("a map with keys of " + key);
  }

  /** The type of a struct, whose fields must have different names. */
  public static DataType structType(List<DataType.Field> fields) {
    return !fields.isEmpty()
            && fields.stream().map(DataType.Field::name).distinct().count() == fields.size()
        ? DataType.struct(fields)
        : DataType.unsupported("a struct with no fields, or with two of one name");
  }

  /** The elements of a list to be written. A bag holds a null row as one with no fields. */
  public static List<@Nullable Object> elements(Object list) {
    List<@Nullable Object> elements = new ArrayList<>();
    SqlArrays.of(list)
        .forEach(
            each ->
                elements.add(
                    list instanceof Bag && each instanceof Tuple row && row.size() == 0
                        ? null
                        : each));
    return elements;
  }

  /** Copies a map, and converts each value that is not null. */
  public static Map<Object, @Nullable Object> mapValues(
      Map<?, ?> map, UnaryOperator<Object> conversion) {
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach((key, value) -> converted.put(key, value == null ? null : conversion.apply(value)));
    return converted;
  }

  /** The digits of a decimal at its column's scale. */
  public static BigInteger unscaled(Object decimal, DataType type) {
    return ((BigDecimal) decimal).setScale(type.scale()).unscaledValue();
  }
}
