package dev.duroc.sqltype;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.value.Interval;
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
  MILLISECOND("msec msecs ms"),
  MICROSECOND("usec usecs us"),
  ISOYEAR(""),
  DOY(""),
  DOW(""),
  ISODOW(""),
  JULIAN(""),
  EPOCH("");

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

  /**
   * Returns an interval of {@code count} of this unit, to the millisecond. A fraction of a year is
   * rounded to months.
   */
  public Interval times(double count) {
    return switch (this) {
      case MILLENNIUM -> YEAR.times(count * 1000);
      case CENTURY -> YEAR.times(count * 100);
      case DECADE -> YEAR.times(count * 10);
      case YEAR -> MONTH.times(Math.rint(count * 12));
      case QUARTER -> MONTH.times(count * 3);
      case MONTH -> Interval.of(count, 0, 0);
      case WEEK -> DAY.times(count * 7);
      case DAY -> Interval.of(0, count, 0);
      case HOUR -> MINUTE.times(count * 60);
      case MINUTE -> SECOND.times(count * 60);
      case SECOND -> MILLISECOND.times(count * 1000);
      case MILLISECOND -> Interval.of(0, 0, count);
      case MICROSECOND -> MILLISECOND.times(count / 1000);
      default -> throw invalidUnit();
    };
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
    long millis = this == DAY ? 0 : interval.millis() - interval.millis() % unit.millis();
    return new Interval(interval.months(), interval.days(), millis);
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
