package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIME;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;
import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.MICROS_PER_HOUR;
import static dev.duroc.value.Timestamps.MICROS_PER_MINUTE;
import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** EXTRACT and DATE_PART, which differ only in the type of their result. */
public final class ExtractFunctions {
  /** The fields that grow without limit. The other fields of an infinite value are NULL. */
  private static final Set<DateTimeField> MONOTONIC =
      EnumSet.of(
          DateTimeField.MILLENNIUM,
          DateTimeField.CENTURY,
          DateTimeField.DECADE,
          DateTimeField.YEAR,
          DateTimeField.ISOYEAR,
          DateTimeField.JULIAN,
          DateTimeField.EPOCH);

  private ExtractFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ExtractFunctions.class, FunctionCategory.DATES);
    family
        .function("EXTRACT(field FROM value)", "One field of a date, a timestamp or an interval.")
        .implementedBy("extract", List.of(TEXT, TIMESTAMP), NUMERIC, COERCES_TEXT, MAY_BE_NULL)
        .implementedBy("extract", List.of(TEXT, TIMESTAMPTZ), NUMERIC, CONTEXTUAL, MAY_BE_NULL)
        .implementedBy("extract", List.of(TEXT, DATE), NUMERIC, MAY_BE_NULL)
        .implementedBy("extractFromTime", List.of(TEXT, TIME), NUMERIC)
        .implementedBy("extract", List.of(TEXT, INTERVAL), NUMERIC)
        .example("EXTRACT(MONTH FROM DATE '2024-03-05')", "3");
    family
        .function("DATE_PART(field, value)", "One field of a date, a timestamp or an interval.")
        .implementedBy("part", List.of(TEXT, TIMESTAMP), DOUBLE, MAY_BE_NULL)
        .implementedBy("part", List.of(TEXT, TIMESTAMPTZ), DOUBLE, CONTEXTUAL, MAY_BE_NULL)
        .implementedBy("partOfTime", List.of(TEXT, TIME), DOUBLE)
        .implementedBy("part", List.of(TEXT, INTERVAL), DOUBLE)
        .example("DATE_PART('month', DATE '2024-03-05')", "3");
    return family;
  }

  public static @Nullable BigDecimal extract(String unit, long timestamp) {
    DateTimeField part = DateTimeField.named(unit);
    if (Timestamps.isFinite(timestamp)) {
      return ofTimestamp(part, timestamp);
    } else if (MONOTONIC.contains(part)) {
      throw Diagnostic.unsupported("an infinite DECIMAL, as the " + part + " of an infinite date")
          .fix("use DATE_PART, which returns a DOUBLE")
          .toException();
    }
    return null;
  }

  public static @Nullable BigDecimal extract(FunctionContext context, String unit, long instant) {
    if (!Timestamps.isFinite(instant)) {
      return extract(unit, instant);
    }
    SqlTimeZone zone = context.sqlClock().zone();
    DateTimeField part = DateTimeField.named(unit);
    return switch (part) {
      case EPOCH -> ofClock(part, instant);
      case TIMEZONE -> BigDecimal.valueOf(zone.offsetAt(instant));
      case TIMEZONE_HOUR -> BigDecimal.valueOf(zone.offsetAt(instant) / 3600);
      case TIMEZONE_MINUTE -> BigDecimal.valueOf(zone.offsetAt(instant) / 60 % 60);
      default -> ofTimestamp(part, zone.toLocal(instant));
    };
  }

  public static @Nullable BigDecimal extract(String unit, int date) {
    if (!Timestamps.isFiniteDate(date)) {
      return extract(unit, Timestamps.ofDate(date));
    }
    DateTimeField part = DateTimeField.named(unit);
    return switch (part) {
      case EPOCH -> BigDecimal.valueOf(date * (MICROS_PER_DAY / MICROS_PER_SECOND));
      case JULIAN -> BigDecimal.valueOf(date - Timestamps.FIRST_DAY);
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> ofClock(part, 0);
      default -> BigDecimal.valueOf(ofDate(part, LocalDate.ofEpochDay(date)));
    };
  }

  public static BigDecimal extract(String unit, Interval interval) {
    DateTimeField part = DateTimeField.named(unit);
    return switch (part) {
      case MILLENNIUM, CENTURY, DECADE, YEAR ->
          BigDecimal.valueOf(interval.months() / part.times(1).months());
      case QUARTER -> BigDecimal.valueOf(interval.months() % 12 / 3 + 1L);
      case MONTH -> BigDecimal.valueOf(interval.months() % 12);
      case DAY -> BigDecimal.valueOf(interval.days());
      case EPOCH -> {
        // Here, unlike in comparisons, a whole year has 365.25 days.
        long hours = interval.wholeDays() * 24 + interval.months() / 12 * 126L;
        yield BigDecimal.valueOf(hours * 3600).add(ofClock(part, interval.microsOfDay()));
      }
      default -> ofClock(part, interval.micros());
    };
  }

  public static BigDecimal extractFromTime(String unit, long time) {
    return ofClock(DateTimeField.named(unit), time);
  }

  public static @Nullable Double part(String unit, long timestamp) {
    DateTimeField part = DateTimeField.named(unit);
    if (Timestamps.isFinite(timestamp)) {
      return ofTimestamp(part, timestamp).doubleValue();
    }
    return MONOTONIC.contains(part)
        ? Math.copySign(Double.POSITIVE_INFINITY, (double) timestamp)
        : null;
  }

  public static @Nullable Double part(FunctionContext context, String unit, long instant) {
    BigDecimal field = Timestamps.isFinite(instant) ? extract(context, unit, instant) : null;
    return field == null ? part(unit, instant) : Double.valueOf(field.doubleValue());
  }

  public static double part(String unit, Interval interval) {
    return extract(unit, interval).doubleValue();
  }

  public static double partOfTime(String unit, long time) {
    return extractFromTime(unit, time).doubleValue();
  }

  private static BigDecimal ofTimestamp(DateTimeField part, long timestamp) {
    long time = Timestamps.timeOfDay(timestamp);
    return switch (part) {
      case EPOCH -> ofClock(part, timestamp);
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> ofClock(part, time);
      case JULIAN ->
          BigDecimal.valueOf(Timestamps.toDate(timestamp) - Timestamps.FIRST_DAY)
              .add(
                  ArithmeticOperators.divide(
                      BigDecimal.valueOf(time), BigDecimal.valueOf(MICROS_PER_DAY)));
      default -> BigDecimal.valueOf(ofDate(part, Timestamps.toLocalDate(timestamp)));
    };
  }

  private static int ofDate(DateTimeField part, LocalDate date) {
    return switch (part) {
      case MILLENNIUM -> withoutZero(Math.floorDiv(date.getYear() + 999, 1000));
      case CENTURY -> withoutZero(Math.floorDiv(date.getYear() + 99, 100));
      case DECADE -> Math.floorDiv(date.getYear(), 10);
      case YEAR -> withoutZero(date.getYear());
      case ISOYEAR -> withoutZero(date.get(IsoFields.WEEK_BASED_YEAR));
      case QUARTER -> (date.getMonthValue() + 2) / 3;
      case MONTH -> date.getMonthValue();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> date.getDayOfMonth();
      case DOY -> date.getDayOfYear();
      case DOW -> date.getDayOfWeek().getValue() % 7;
      case ISODOW -> date.getDayOfWeek().getValue();
      default -> throw part.invalidUnit();
    };
  }

  /** The year, century or millennium before the first is -1. */
  static int withoutZero(int number) {
    return number > 0 ? number : number - 1;
  }

  private static BigDecimal ofClock(DateTimeField part, long micros) {
    return switch (part) {
      case HOUR -> BigDecimal.valueOf(micros / MICROS_PER_HOUR);
      case MINUTE -> BigDecimal.valueOf(micros % MICROS_PER_HOUR / MICROS_PER_MINUTE);
      case SECOND -> BigDecimal.valueOf(micros % MICROS_PER_MINUTE, 6);
      case MILLISECOND -> BigDecimal.valueOf(micros % MICROS_PER_MINUTE, 3);
      case MICROSECOND -> BigDecimal.valueOf(micros % MICROS_PER_MINUTE);
      case EPOCH -> BigDecimal.valueOf(micros, 6);
      default -> throw part.invalidUnit();
    };
  }
}
