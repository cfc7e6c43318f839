package dev.duroc.sqltype;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A unit of time or a date field, as named in intervals, EXTRACT and DATE_TRUNC. */
public enum DateTimeField {
  MILLENNIUM("millennia mil mils"),
  CENTURY("centuries cent c"),
  DECADE("dec decs"),
  YEAR("yr yrs y"),
  QUARTER("qtr"),
  MONTH("mon mons"),
  WEEK("w"),
  DAY("d"),
  HOUR("hr hrs h"),
  MINUTE("min mins m"),
  SECOND("sec secs s"),
  MILLISECOND("msec msecs ms msecond mseconds millisecon"),
  MICROSECOND("usec usecs us usecond useconds microsecon"),
  ISOYEAR(""),
  DOY(""),
  DOW(""),
  ISODOW(""),
  JULIAN("j jd"),
  EPOCH(""),
  TIMEZONE(""),
  TIMEZONE_HOUR("timezone_h"),
  TIMEZONE_MINUTE("timezone_m");

  private static final Map<String, DateTimeField> BY_NAME = new HashMap<>();

  static {
    for (DateTimeField part : values()) {
      String name = part.toString();
      for (String spelling : (name + " " + name + "s " + part.shortNames).strip().split(" ", -1)) {
        BY_NAME.put(spelling, part);
      }
    }
  }

  private final String shortNames;

  DateTimeField(String shortNames) {
    this.shortNames = shortNames;
  }

  public static Optional<DateTimeField> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
  }

  public static DateTimeField named(String name) {
    return find(name).orElseThrow(() -> invalidUnit(name));
  }

  /** Returns an interval of {@code count} of this unit. */
  public Interval times(long count) {
    return times(count, 0);
  }

  /** Like {@link #times(long)}, plus a fraction. A fraction of a year is rounded to months. */
  Interval times(long count, double fraction) {
    return switch (this) {
      case MILLENNIUM -> months(count, fraction, 12_000);
      case CENTURY -> months(count, fraction, 1200);
      case DECADE -> months(count, fraction, 120);
      case YEAR -> months(count, fraction, 12);
      case QUARTER -> months(count, fraction, 3);
      case MONTH -> months(count, 0, 1).plus(days(0, fraction, Interval.DAYS_PER_MONTH));
      case WEEK -> days(count, fraction, 7);
      case DAY -> days(count, fraction, 1);
      case HOUR -> micros(count, fraction, Timestamps.MICROS_PER_HOUR);
      case MINUTE -> micros(count, fraction, Timestamps.MICROS_PER_MINUTE);
      case SECOND -> micros(count, fraction, Timestamps.MICROS_PER_SECOND);
      case MILLISECOND -> micros(count, fraction, Timestamps.MICROS_PER_MILLI);
      case MICROSECOND -> micros(count, fraction, 1);
      default -> throw invalidUnit();
    };
  }

  private static Interval months(long count, double fraction, int size) {
    long months = Math.addExact(Math.multiplyExact(count, size), (long) Math.rint(fraction * size));
    return new Interval(Math.toIntExact(months), 0, 0);
  }

  private static Interval days(long count, double fraction, int size) {
    double extra = fraction * size;
    long days = Math.addExact(Math.multiplyExact(count, size), (long) extra);
    return new Interval(0, Math.toIntExact(days), 0)
        .plus(micros(0, extra % 1, Timestamps.MICROS_PER_DAY));
  }

  /** As in PostgreSQL, half a microsecond is rounded towards zero. */
  private static Interval micros(long count, double fraction, long size) {
    double extra = fraction * (double) size;
    long rounded = (long) extra + (long) Math.rint(extra % 1);
    return new Interval(0, 0, Math.addExact(Math.multiplyExact(count, size), rounded));
  }

  /** Truncates an interval to this unit. */
  public Interval truncate(Interval interval) {
    if (this == MICROSECOND) {
      return interval;
    } else if (this == WEEK) {
      throw invalidUnit();
    }
    Interval unit = times(1);
    if (unit.months() > 0) {
      return new Interval(interval.months() - interval.months() % unit.months(), 0, 0);
    }
    long micros = this == DAY ? 0 : interval.micros() - interval.micros() % unit.micros();
    return new Interval(interval.months(), interval.days(), micros);
  }

  /** Creates the error for a function that does not accept this field. */
  public DurocException invalidUnit() {
    return invalidUnit(toString());
  }

  private static DurocException invalidUnit(String name) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, "`" + name + "` is not a unit of time here")
        .fix("use one such as year, quarter, month, week, day, hour, minute or second")
        .toException();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
