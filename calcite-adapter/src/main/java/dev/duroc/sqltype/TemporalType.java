package dev.duroc.sqltype;

import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Dates, times and intervals. {@link Timestamps} describes their values. */
public enum TemporalType implements SqlType {
  DATE(SqlTypeName.DATE, "DATE"),
  TIME(SqlTypeName.TIME, "TIME", "TIME WITHOUT TIME ZONE"),
  TIMESTAMP(SqlTypeName.TIMESTAMP, "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE", "DATETIME"),
  /** An instant, which is printed in the session's zone. */
  TIMESTAMPTZ(
      SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE"),
  INTERVAL(SqlTypeName.INTERVAL_DAY_SECOND, "INTERVAL");

  /** PostgreSQL counts from the year 2000, and rounds halves away from it. */
  private static final long ROUNDING_ORIGIN = 10_957 * MICROS_PER_DAY;

  private static final Pattern BARE_TIME =
      Pattern.compile("[Tt]?\\d{4}(\\d\\d(\\.\\d+)?)?([-+]\\d+)?");
  private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}.*|-?infinity");

  private final SqlTypeName typeName;
  private final ImmutableList<String> names;

  TemporalType(SqlTypeName typeName, String... names) {
    this.typeName = typeName;
    this.names = ImmutableList.copyOf(names);
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public String standardName() {
    return names.size() == 1 ? label() : names.get(1).toLowerCase(Locale.ROOT);
  }

  @Override
  public SqlTypeName typeName() {
    return typeName;
  }

  @Override
  public DeclaredType withModifiers(List<Integer> modifiers) {
    DeclaredType.checkCount(this, modifiers, this == DATE ? 0 : 1);
    if (modifiers.isEmpty()) {
      return new DeclaredType(this, UNLIMITED, 0);
    }
    int places = DeclaredType.checkRange("precision", modifiers.get(0), 0, Integer.MAX_VALUE);
    return new DeclaredType(this, Math.min(places, DurocTypeSystem.TIME_PRECISION), 0);
  }

  /** All intervals have one type: a cast to INTERVAL(p) is a call of {@code $INTERVAL}. */
  @Override
  public RelDataType create(RelDataTypeFactory types, int precision, int scale) {
    return this == INTERVAL
        ? types.createSqlIntervalType(
            new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO))
        : SqlType.super.create(types, precision, scale);
  }

  @Override
  public @Nullable Object parse(String text, SqlTimeZone zone) {
    return read(text.strip(), zone, null);
  }

  /**
   * Like {@link #parse(String, SqlTimeZone)}, but also reads {@code now}, {@code today} and so on.
   */
  public @Nullable Object parse(String text, SqlClock clock) {
    String value = text.strip();
    return this != INTERVAL && value.equalsIgnoreCase("now")
        ? convert(clock.start(), TIMESTAMPTZ, clock.zone())
        : read(value, clock.zone(), (long) Timestamps.toDate(clock.localStart()));
  }

  /**
   * Parses a field of a file, whose meaning must not depend on the session: an instant with no
   * offset is in UTC. A date must start with its year, and a local time cannot lose an offset.
   */
  public @Nullable Object parseField(String field) {
    String text = field.strip();
    if (this == INTERVAL) {
      return read(text, SqlTimeZone.UTC, null);
    } else if (this != TIME && !YEAR_FIRST.matcher(text).matches()) {
      return null;
    }
    DateTimeParser.Parts parts = this == TIMESTAMPTZ ? null : DateTimeParser.parse(text, null);
    SqlTimeZone zone = parts == null ? null : parts.zone();
    return zone != null && !zone.isUtc() ? null : read(text, SqlTimeZone.UTC, null);
  }

  /** Whether a text is an instant whatever the session's zone. */
  public static boolean hasZone(String text) {
    DateTimeParser.Parts parts = DateTimeParser.parse(text.strip(), null);
    return parts != null && parts.zone() != null;
  }

  private @Nullable Object read(String text, SqlTimeZone session, @Nullable Long today) {
    if (this == INTERVAL) {
      return IntervalParser.read(text, DateTimeField.SECOND);
    } else if (this == TIMESTAMP || this == TIMESTAMPTZ) {
      long plain =
          IsoTimestampParser.parse(
              text.getBytes(ISO_8859_1), 0, text.length(), this == TIMESTAMPTZ);
      if (plain != IsoTimestampParser.NOT_PLAIN) {
        return plain;
      }
    } else if (this == DATE && text.length() == "2024-01-31".length()) {
      byte[] midnight = (text + " 00:00:00").getBytes(ISO_8859_1);
      long plain = IsoTimestampParser.parse(midnight, 0, midnight.length, /* instant= */ false);
      if (plain != IsoTimestampParser.NOT_PLAIN) {
        return Timestamps.toDate(plain);
      }
    }
    Long special =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "epoch" -> 0L;
          case "infinity", "+infinity" -> Timestamps.INFINITY;
          case "-infinity" -> Timestamps.MINUS_INFINITY;
          default -> null;
        };
    if (special != null) {
      return this == TIME ? null : convert(special, TIMESTAMP, SqlTimeZone.UTC);
    }
    // Digits alone are a time only after a date.
    boolean bareTime = this == TIME && BARE_TIME.matcher(text).matches();
    DateTimeParser.Parts parts =
        DateTimeParser.parse(bareTime ? "1970-01-01 " + text : text, today);
    if (parts == null || this == TIME) {
      return parts == null ? null : parts.time();
    }
    Long day = parts.day();
    if (day == null || this == DATE) {
      return day == null || !Timestamps.isDateInRange(day) ? null : Integer.valueOf(day.intValue());
    } else if (!Timestamps.isTimestampInRange(day)) {
      if (today != null) {
        Timestamps.refuseIfOnlyInPostgresql(day);
      }
      return null;
    }
    long local = Timestamps.of(day, requireNonNullElse(parts.time(), 0L));
    return this == TIMESTAMP ? local : requireNonNullElse(parts.zone(), session).toInstant(local);
  }

  @Override
  public String syntaxHint() {
    return switch (this) {
      case DATE -> "write a date as `'2024-01-31'`";
      case TIME -> "write a time as `'13:00:00'`";
      case TIMESTAMP -> "write a timestamp as `'2024-01-31 13:00:00'`";
      case TIMESTAMPTZ -> "write a timestamp with its offset as `'2024-01-31 13:00:00+01'`";
      case INTERVAL -> "write an interval as `INTERVAL '3 days'`";
    };
  }

  @Override
  public String format(Object value, SqlTimeZone zone) {
    return switch (this) {
      case DATE -> DateTimeText.date((Integer) value);
      case TIME -> Interval.clock((Long) value);
      case TIMESTAMP -> DateTimeText.timestamp((Long) value);
      case TIMESTAMPTZ -> DateTimeText.instant((Long) value, zone);
      case INTERVAL -> value.toString();
    };
  }

  @Override
  public Object fit(Object value, int precision, int scale) {
    if (precision == UNLIMITED || precision >= DurocTypeSystem.TIME_PRECISION || this == DATE) {
      return value;
    } else if (value instanceof Interval interval) {
      return new Interval(
          interval.months(), interval.days(), round(interval.micros(), 0, precision));
    }
    return round((Long) value, this == TIME ? 0 : ROUNDING_ORIGIN, precision);
  }

  private static long round(long micros, long origin, int places) {
    long step = LongMath.pow(10, DurocTypeSystem.TIME_PRECISION - places);
    long half = micros < origin ? -step / 2 : step / 2;
    return Timestamps.isFinite(micros)
        ? LongMath.saturatedAdd(micros - origin, half) / step * step + origin
        : micros;
  }

  @Override
  public Object convert(Object value, SqlType from, SqlTimeZone zone) {
    if (from == this) {
      return value;
    } else if (from == INTERVAL) {
      return ((Interval) value).microsOfDay();
    }
    long local =
        from == DATE
            ? Timestamps.ofDate((Integer) value)
            : from == TIMESTAMPTZ ? zone.toLocal((Long) value) : (Long) value;
    return switch (this) {
      case DATE -> Integer.valueOf(Timestamps.toDate(local));
      case TIME ->
          Long.valueOf(Timestamps.timeOfDay(Timestamps.finiteFor("the time of day", local)));
      case TIMESTAMP -> Long.valueOf(local);
      case TIMESTAMPTZ -> Long.valueOf(zone.toInstant(local));
      case INTERVAL -> new Interval(0, 0, local);
    };
  }

  /** Every cast between these types is also allowed in an assignment. */
  @Override
  public boolean isAssignableFrom(SqlType from) {
    boolean timestamp = from == TIMESTAMP || from == TIMESTAMPTZ;
    return switch (this) {
      case DATE, TIMESTAMP, TIMESTAMPTZ -> timestamp || from == DATE;
      case TIME -> timestamp || from == TIME || from == INTERVAL;
      case INTERVAL -> from == TIME || from == INTERVAL;
    };
  }
}
