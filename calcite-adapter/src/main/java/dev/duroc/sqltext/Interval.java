package dev.duroc.sqltext;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A length of time as PostgreSQL spells one: {@code 90 days}, {@code 1 hour 30 minutes}. */
public record Interval(long months, long millis) {
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*([-+]?\\d{1,9}(?:\\.\\d{1,9})?)(?:\\s*([a-z]+)|(:\\d\\d(?::\\d\\d)?))\\s*");

  public static Optional<Interval> parse(String text) {
    Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
    BigDecimal months = BigDecimal.ZERO;
    BigDecimal millis = BigDecimal.ZERO;
    while (part.find()) {
      BigDecimal count = new BigDecimal(part.group(1));
      Interval unit = unit(part.group(2) == null ? "hour" : part.group(2));
      Object minutes =
          ValueReader.read("0" + Objects.toString(part.group(3), ":00"), SqlTypeName.TIME);
      if (unit == null || minutes == null) {
        break;
      }
      long rest = (Integer) minutes * (part.group(1).startsWith("-") ? -1L : 1L);
      months = months.add(count.multiply(BigDecimal.valueOf(unit.months)));
      millis =
          millis.add(count.multiply(BigDecimal.valueOf(unit.millis))).add(BigDecimal.valueOf(rest));
      if (part.end() == text.length() && months.stripTrailingZeros().scale() <= 0) {
        return Optional.of(new Interval(months.longValue(), millis.longValue()));
      }
    }
    return Optional.empty();
  }

  private static @Nullable Interval unit(String name) {
    return switch (name.length() > 2 ? name.replaceFirst("s$", "") : name) {
      case "year", "yr", "y" -> new Interval(12, 0);
      case "month", "mon" -> new Interval(1, 0);
      case "week", "w" -> new Interval(0, 7 * ValueReader.MILLIS_PER_DAY);
      case "day", "d" -> new Interval(0, ValueReader.MILLIS_PER_DAY);
      case "hour", "hr", "h" -> new Interval(0, 3_600_000);
      case "minute", "min", "m" -> new Interval(0, 60_000);
      case "second", "sec", "s" -> new Interval(0, 1000);
      case "millisecond", "ms" -> new Interval(0, 1);
      default -> null;
    };
  }
}
