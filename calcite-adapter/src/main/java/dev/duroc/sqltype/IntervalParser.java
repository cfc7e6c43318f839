package dev.duroc.sqltype;

import dev.duroc.value.Interval;
import java.time.Duration;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses an interval in any of PostgreSQL's formats: {@code 1 year 2 days ago}, {@code 3 04:05:06},
 * {@code 1-6}, {@code P1Y2DT3H}.
 */
public final class IntervalParser {
  private static final Pattern PART =
      Pattern.compile(
          """
          \\G[\\s,]*+ (?<sign>[-+]?) \\s*+
          (?: (?<hours>\\d++):(?<minutes>[0-5]?\\d)(?::(?<seconds>[0-5]?\\d(?:\\.\\d++)?))?(?!\\d)
            | (?<years>\\d++)-(?<months>1[01]|0?\\d)(?!\\d)
            | (?<count>\\d++\\.?\\d*+|\\.\\d++) (?: \\s*+(?<unit>[a-z]++)
                                                | (?<days>)(?=\\s++[-+]?\\d)
                                                | $ ))
          """,
          Pattern.COMMENTS);

  private IntervalParser() {}

  /**
   * Returns the interval, or null if the text is not one.
   *
   * @param defaultUnit the unit of a final number that has no unit
   */
  public static @Nullable Interval read(String text, DateTimeField defaultUnit) {
    String value = StringUtils.stripStart(text.strip(), "@").toLowerCase(Locale.ROOT);
    try {
      if (value.startsWith("p")) {
        return iso(value);
      } else if (value.endsWith(" ago")) {
        Interval amount = sum(StringUtils.substringBeforeLast(value, "ago").strip(), defaultUnit);
        return amount == null ? null : amount.negated();
      }
      return sum(value, defaultUnit);
    } catch (ArithmeticException | DateTimeParseException e) {
      return null;
    }
  }

  private static @Nullable Interval sum(String text, DateTimeField defaultUnit) {
    Interval sum = Interval.ZERO;
    for (Matcher part = PART.matcher(text); part.find(); ) {
      Interval amount = amount(part, defaultUnit);
      if (amount == null) {
        return null;
      }
      sum = sum.plus(part.group("sign").equals("-") ? amount.negated() : amount);
      if (part.end() == text.length()) {
        return sum;
      }
    }
    return null;
  }

  private static @Nullable Interval amount(Matcher part, DateTimeField defaultUnit) {
    if (part.group("count") == null) {
      return Interval.of(
          number(part, "years") * 12 + number(part, "months"),
          0,
          ((number(part, "hours") * 60 + number(part, "minutes")) * 60 + number(part, "seconds"))
              * 1000);
    }
    DateTimeField unit =
        part.group("unit") != null
            ? DateTimeField.find(part.group("unit")).orElse(null)
            : part.group("days") != null ? DateTimeField.DAY : defaultUnit;
    return unit == null ? null : unit.times(number(part, "count"));
  }

  private static double number(Matcher part, String group) {
    return part.group(group) == null ? 0 : Double.parseDouble(part.group(group));
  }

  private static Interval iso(String text) {
    String date = StringUtils.substringBefore(text, 't');
    String time = text.substring(date.length());
    Period period = date.equals("p") && !time.isEmpty() ? Period.ZERO : Period.parse(date);
    return new Interval(
        Math.toIntExact(period.getYears() * 12L + period.getMonths()),
        period.getDays(),
        time.isEmpty() ? 0 : Duration.parse("p" + time).toMillis());
  }
}
