package dev.duroc.value;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Locale;

/**
 * SQL's INTERVAL. As in PostgreSQL, months, days and time are stored separately, since months
 * differ in length. Intervals compare by their {@link #length}, so {@code 1 day} and {@code 24
 * hours} are equal as keys.
 */
public record Interval(int months, int days, long millis) implements Serializable {
  public static final Interval ZERO = new Interval(0, 0, 0);
  public static final int DAYS_PER_MONTH = 30;

  private static final long MILLIS_PER_DAY = 86_400_000;

  /** The maximum magnitude of {@code millis}, which keeps {@link #length} within a long. */
  private static final long MAX_MILLIS = Long.MAX_VALUE / 1000;

  /**
   * Throws {@link ArithmeticException} if {@code millis} is out of range, as the arithmetic methods
   * do on overflow.
   */
  public Interval {
    if (millis > MAX_MILLIS || millis < -MAX_MILLIS) {
      throw new ArithmeticException("interval overflow");
    }
  }

  /** The length in milliseconds, counting every month as 30 days. */
  public long length() {
    return ((long) months * DAYS_PER_MONTH + days) * MILLIS_PER_DAY + millis;
  }

  public Interval plus(Interval other) {
    return new Interval(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        millis + other.millis);
  }

  public Interval negated() {
    return new Interval(Math.negateExact(months), Math.negateExact(days), -millis);
  }

  public Interval times(double factor) {
    return of(months * factor, days * factor, (double) millis * factor);
  }

  /**
   * Creates an interval from fractional parts. A fraction of a month becomes days, and a fraction
   * of a day becomes time.
   */
  public static Interval of(double months, double days, double millis) {
    if (!Double.isFinite(months + days + millis)) {
      throw new ArithmeticException("interval overflow");
    }
    double extraDays = Math.rint(months % 1 * DAYS_PER_MONTH * 1e6) / 1e6;
    long extraMillis = Math.round((days % 1 + extraDays % 1) * MILLIS_PER_DAY);
    return new Interval(
        Math.toIntExact((long) months),
        Math.toIntExact((long) days + (long) extraDays + extraMillis / MILLIS_PER_DAY),
        Math.round(millis + (double) (extraMillis % MILLIS_PER_DAY)));
  }

  /** PostgreSQL's format: {@code 1 year 2 mons -3 days +04:05:06.7}. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    int[] counts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        text.append(counts[i] > 0 ? plus : "").append(counts[i]).append(units[i]);
        text.append(counts[i] == 1 ? " " : "s ");
        plus = counts[i] < 0 ? "+" : "";
      }
    }
    if (millis != 0 || text.isEmpty()) {
      text.append(millis < 0 ? "-" : plus).append(clock(Math.abs(millis)));
    }
    return text.toString().strip();
  }

  private static String clock(long millis) {
    long seconds = millis / 1000;
    String fraction = BigDecimal.valueOf(millis % 1000, 3).stripTrailingZeros().toPlainString();
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d%s",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        fraction.substring(1));
  }
}
