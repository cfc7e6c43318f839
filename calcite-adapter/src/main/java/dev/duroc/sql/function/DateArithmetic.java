package dev.duroc.sql.function;

import static dev.duroc.sql.function.ValueKind.BIGINT;
import static dev.duroc.sql.function.ValueKind.DATE;
import static dev.duroc.sql.function.ValueKind.DOUBLE;
import static dev.duroc.sql.function.ValueKind.DURATION;
import static dev.duroc.sql.function.ValueKind.INTEGER;
import static dev.duroc.sql.function.ValueKind.MONTHS;
import static dev.duroc.sql.function.ValueKind.TIME;
import static dev.duroc.sql.function.ValueKind.TIMESTAMP;
import static dev.duroc.sqltext.ValueReader.MILLIS_PER_DAY;

import com.google.common.math.LongMath;
import java.time.LocalDate;
import java.util.List;

/** Sums and differences of dates, times and intervals. A date plus an interval is a timestamp. */
public final class DateArithmetic {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private DateArithmetic() {}

  static Overload.Family family() {
    Overload.Family family = new Overload.Family(DateArithmetic.class);
    family.add("-", List.of(DATE, DATE), INTEGER, "difference");
    family.add("-", List.of(TIMESTAMP, TIMESTAMP), DURATION, "difference");
    family.add("-", List.of(TIME, TIME), DURATION, "timeBetween");
    family.add("DATEDIFF", List.of(TIMESTAMP, TIMESTAMP), INTEGER, "daysBetween");
    for (String plus : List.of("+", "DATE_ADD")) {
      family.add(plus, List.of(DATE, BIGINT), DATE, "plusDays");
      family.add(plus, List.of(TIMESTAMP, DURATION), TIMESTAMP, "plusMillis");
      family.add(plus, List.of(TIMESTAMP, MONTHS), TIMESTAMP, "plusMonths");
    }
    for (String minus : List.of("-", "DATE_SUB")) {
      family.add(minus, List.of(DATE, BIGINT), DATE, "minusDays");
      family.add(minus, List.of(TIMESTAMP, DURATION), TIMESTAMP, "minusMillis");
      family.add(minus, List.of(TIMESTAMP, MONTHS), TIMESTAMP, "minusMonths");
    }
    family.add("+", List.of(BIGINT, DATE), DATE, "daysPlus");
    family.add("+", List.of(DURATION, TIMESTAMP), TIMESTAMP, "plusMillis");
    family.add("+", List.of(MONTHS, TIMESTAMP), TIMESTAMP, "monthsPlus");
    family.add("+", List.of(DATE, TIME), TIMESTAMP, "at");
    family.add("+", List.of(TIME, DURATION), TIME, "later");
    family.add("-", List.of(TIME, DURATION), TIME, "earlier");
    for (ValueKind interval : List.of(DURATION, MONTHS)) {
      family.add("+", List.of(interval, interval), interval, "sum");
      family.add("-", List.of(interval, interval), interval, "difference");
      family.add("-", List.of(interval), interval, "negate");
    }
    family.add("*", List.of(MONTHS, BIGINT), MONTHS, "times");
    family.add("*", List.of(BIGINT, MONTHS), MONTHS, "times");
    family.add("*", List.of(DURATION, DOUBLE), DURATION, "times");
    family.add("*", List.of(DOUBLE, DURATION), DURATION, "times");
    family.add("/", List.of(DURATION, DOUBLE), DURATION, "share");
    return family;
  }

  public static int sum(int left, int right) {
    return Arithmetic.add(left, right);
  }

  public static long sum(long left, long right) {
    return Arithmetic.add(left, right);
  }

  public static int difference(int left, int right) {
    return Arithmetic.subtract(left, right);
  }

  public static long difference(long left, long right) {
    return Arithmetic.subtract(left, right);
  }

  public static int negate(int months) {
    return Arithmetic.negate(months);
  }

  public static long negate(long millis) {
    return Arithmetic.negate(millis);
  }

  public static int times(int months, long factor) {
    return Arithmetic.narrow(Arithmetic.multiply(months, factor));
  }

  public static int times(long factor, int months) {
    return times(months, factor);
  }

  public static long times(long millis, double factor) {
    return Casts.toBigint((double) millis * factor);
  }

  public static long times(double factor, long millis) {
    return times(millis, factor);
  }

  public static long share(long millis, double divisor) {
    return Casts.toBigint(Arithmetic.divide((double) millis, divisor));
  }

  public static long timeBetween(int later, int earlier) {
    return (long) later - earlier;
  }

  public static int daysBetween(long later, long earlier) {
    return Casts.toDate(later) - Casts.toDate(earlier);
  }

  public static int plusDays(int date, long days) {
    return checkedDate(LongMath.saturatedAdd(date, days));
  }

  public static int daysPlus(long days, int date) {
    return plusDays(date, days);
  }

  public static int minusDays(int date, long days) {
    return plusDays(date, negate(days));
  }

  public static long plusMillis(long timestamp, long millis) {
    long sum = LongMath.saturatedAdd(timestamp, millis);
    checkedDate(Math.floorDiv(sum, MILLIS_PER_DAY));
    return sum;
  }

  public static long minusMillis(long timestamp, long millis) {
    return plusMillis(timestamp, negate(millis));
  }

  public static long plusMonths(long timestamp, int months) {
    long date = LocalDate.ofEpochDay(Casts.toDate(timestamp)).plusMonths(months).toEpochDay();
    return at(checkedDate(date), (int) Math.floorMod(timestamp, MILLIS_PER_DAY));
  }

  public static long monthsPlus(int months, long timestamp) {
    return plusMonths(timestamp, months);
  }

  public static long minusMonths(long timestamp, int months) {
    return plusMonths(timestamp, negate(months));
  }

  public static long at(int date, int time) {
    return Casts.toTimestamp(date) + time;
  }

  public static int later(int time, long millis) {
    return (int) Math.floorMod(time + millis % MILLIS_PER_DAY, MILLIS_PER_DAY);
  }

  public static int earlier(int time, long millis) {
    return later(time, negate(millis));
  }

  static int checkedDate(long day) {
    if (day < FIRST_DAY || day > LAST_DAY) {
      throw Failures.outOfRange("a date").because("years run from 1 to 9999").toException();
    }
    return (int) day;
  }
}
