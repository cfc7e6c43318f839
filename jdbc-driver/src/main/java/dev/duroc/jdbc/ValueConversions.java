package dev.duroc.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.jdbc.meta.JdbcType;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.sqltype.SqlValueParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Function;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value of a frame into any class that JDBC allows for it. Text converts as a CAST would. A
 * number that does not fit is an error, though a fraction is cut off for an integer.
 */
final class ValueConversions {
  private static final LocalDate EPOCH = LocalDate.ofEpochDay(0);

  /** Gives null if the value has no such form. */
  private interface Conversion {
    @Nullable Object of(ValueConversions value);
  }

  private static final Map<Class<?>, Conversion> TO =
      Map.ofEntries(
          to(String.class, ValueConversions::text),
          to(byte[].class, it -> it.text().getBytes(UTF_8)),
          to(Boolean.class, ValueConversions::truth),
          to(Byte.class, it -> it.whole(BigInteger::byteValueExact)),
          to(Short.class, it -> it.whole(BigInteger::shortValueExact)),
          to(Integer.class, it -> it.whole(BigInteger::intValueExact)),
          to(Long.class, it -> it.whole(BigInteger::longValueExact)),
          to(BigInteger.class, it -> it.whole(whole -> whole)),
          to(BigDecimal.class, ValueConversions::decimal),
          to(Float.class, it -> it.approximate(ValueConversions::floatOf)),
          to(Double.class, it -> it.approximate(Number::doubleValue)),
          to(LocalDate.class, it -> it.dated(LocalDateTime::toLocalDate)),
          to(LocalTime.class, it -> it.timed(time -> time)),
          to(LocalDateTime.class, it -> it.dated(both -> both)),
          to(Instant.class, it -> it.zoned(ZonedDateTime::toInstant)),
          to(OffsetDateTime.class, it -> it.zoned(ZonedDateTime::toOffsetDateTime)),
          to(ZonedDateTime.class, it -> it.zoned(zoned -> zoned)),
          to(OffsetTime.class, it -> it.timed(time -> time.atOffset(it.offset()))),
          to(
              Date.class,
              it -> it.dated(both -> new Date(it.millis(both.toLocalDate().atStartOfDay())))),
          to(Time.class, it -> it.timed(time -> new Time(it.millis(EPOCH.atTime(time))))),
          to(Timestamp.class, ValueConversions::timestamp),
          to(java.util.Date.class, ValueConversions::timestamp),
          to(Calendar.class, it -> it.zoned(GregorianCalendar::from)),
          to(UUID.class, it -> UUID.fromString(it.text())));

  /** A number, a text, a truth, an array or a value of {@code java.time}. */
  private final Object value;

  private final TimeZone zone;

  private ValueConversions(Object value, TimeZone zone) {
    this.value = value;
    this.zone = zone;
  }

  /** {@code zone} is the one whose clocks show a date or a time that names none. */
  static <T> T convert(Object held, ColumnMetaData.AvaticaType type, Class<T> wanted, TimeZone zone)
      throws SQLException {
    Object value = decode(held, type, zone);
    if (wanted.isInstance(value)) {
      return wanted.cast(value);
    }
    ValueConversions from = new ValueConversions(value, zone);
    try {
      Object converted = TO.getOrDefault(wanted, it -> null).of(from);
      if (converted != null) {
        return wanted.cast(converted);
      }
    } catch (ArithmeticException e) {
      throw SqlExceptions.of(
          ErrorCode.OUT_OF_RANGE.sqlState(),
          from.text() + " does not fit a " + wanted.getSimpleName());
    } catch (IllegalArgumentException e) {
      // It is not a number, or no UUID.
    }
    throw SqlExceptions.of(
        "22018",
        "the "
            + type.name
            + " `"
            + Ascii.truncate(from.text(), 60, "...")
            + "` cannot be read as "
            + wanted.getSimpleName());
  }

  static String text(Object held, ColumnMetaData.AvaticaType type, TimeZone zone) {
    return new ValueConversions(decode(held, type, zone), zone).text();
  }

  private static Object decode(Object held, ColumnMetaData.AvaticaType type, TimeZone zone) {
    return switch (type.id) {
      case Types.DATE -> LocalDate.ofEpochDay((Integer) held);
      case Types.TIME -> LocalTime.MIDNIGHT.plus(Duration.ofMillis((Integer) held));
      case Types.TIMESTAMP ->
          JdbcType.of(type) == JdbcType.INSTANT
              ? Instant.ofEpochMilli((Long) held)
              : shown((Long) held);
      case Types.ARRAY ->
          new ArrayValue(((ColumnMetaData.ArrayType) type).getComponent(), (List<?>) held, zone);
      default -> held;
    };
  }

  private String text() {
    if (value instanceof LocalDateTime || value instanceof Instant) {
      return String.valueOf(dated(both -> both.toLocalDate() + " " + clock(both.toLocalTime())));
    } else if (value instanceof LocalTime time) {
      return clock(time);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private @Nullable Object truth() {
    return value instanceof Number number
        ? (Object) (number.doubleValue() != 0)
        : read(SqlTypeName.BOOLEAN);
  }

  private @Nullable BigDecimal decimal() {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (value instanceof Integer || value instanceof Long) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    return value instanceof Number
        ? new BigDecimal(value.toString())
        : (BigDecimal) read(SqlTypeName.DECIMAL);
  }

  private @Nullable Object whole(Function<BigInteger, Object> narrowing) {
    BigDecimal decimal = decimal();
    return decimal == null ? null : narrowing.apply(decimal.toBigInteger());
  }

  private @Nullable Object approximate(Function<Number, Object> narrowing) {
    Object number =
        value instanceof Number
            ? value
            : value instanceof Boolean ? decimal() : read(SqlTypeName.DOUBLE);
    return number == null ? null : narrowing.apply((Number) number);
  }

  private static Object floatOf(Number number) {
    if (Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue())) {
      throw new ArithmeticException();
    }
    return number.floatValue();
  }

  private @Nullable Object dated(Function<LocalDateTime, Object> part) {
    if (value instanceof LocalDateTime both) {
      return part.apply(both);
    } else if (value instanceof LocalDate date) {
      return part.apply(date.atStartOfDay());
    } else if (value instanceof Instant instant) {
      return part.apply(LocalDateTime.ofInstant(instant, zone.toZoneId()));
    }
    return read(SqlTypeName.TIMESTAMP) instanceof Long millis ? part.apply(shown(millis)) : null;
  }

  private @Nullable Object timed(Function<LocalTime, Object> part) {
    if (value instanceof LocalTime time) {
      return part.apply(time);
    }
    return read(SqlTypeName.TIME) instanceof Integer millis
        ? part.apply(shown(millis).toLocalTime())
        : dated(both -> part.apply(both.toLocalTime()));
  }

  private @Nullable Object zoned(Function<ZonedDateTime, Object> part) {
    return value instanceof Instant instant
        ? part.apply(instant.atZone(zone.toZoneId()))
        : dated(both -> part.apply(both.atZone(zone.toZoneId())));
  }

  private @Nullable Object timestamp() {
    if (value instanceof Instant instant) {
      return Timestamp.from(instant);
    }
    return value instanceof LocalTime time
        ? new Timestamp(millis(EPOCH.atTime(time)))
        : dated(both -> new Timestamp(millis(both)));
  }

  private ZoneOffset offset() {
    return zoned(ZonedDateTime::getOffset) instanceof ZoneOffset offset
        ? offset
        : zone.toZoneId().getRules().getOffset(Instant.EPOCH);
  }

  private long millis(LocalDateTime shown) {
    return DateTimeConversions.millis(shown, zone);
  }

  private @Nullable Object read(SqlTypeName type) {
    return value instanceof String text ? SqlValueParser.read(text, type) : null;
  }

  private static LocalDateTime shown(long millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
  }

  private static String clock(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private static Map.Entry<Class<?>, Conversion> to(Class<?> type, Conversion conversion) {
    return Map.entry(type, conversion);
  }
}
