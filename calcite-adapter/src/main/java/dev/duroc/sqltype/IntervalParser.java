package dev.duroc.sqltype;

import static dev.duroc.sqltype.DateTimeField.DAY;
import static dev.duroc.sqltype.DateTimeField.HOUR;
import static dev.duroc.sqltype.DateTimeField.MINUTE;
import static dev.duroc.sqltype.DateTimeField.MONTH;
import static dev.duroc.sqltype.DateTimeField.SECOND;
import static dev.duroc.sqltype.DateTimeField.WEEK;
import static dev.duroc.sqltype.DateTimeField.YEAR;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.duroc.value.Interval;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses an interval in any of PostgreSQL's formats: {@code 1 year 2 days ago}, {@code 3 04:05:06},
 * {@code 1-6}, {@code P1Y2DT3H}.
 */
public final class IntervalParser {
  /** Punctuation that only separates the parts. */
  private static final CharMatcher IGNORED = CharMatcher.anyOf("!\"#$%&'()*,;<=>?@[\\]^_`{|}~");

  private static final Pattern PART =
      Pattern.compile(
          """
          \\G\\s*+ (?<sign>[-+]?) \\s*+
          (?: (?<first>\\d++):(?<second>[0-5]?\\d)(?::(?<third>60|[0-5]?\\d))?(?<fraction>\\.\\d*+)?(?!\\d)
            | (?<years>\\d++)-(?<months>1[01]|0?\\d)(?![-\\d])
            | (?<count>\\d++\\.?\\d*+|\\.\\d++) (?: \\s*+(?<unit>[a-z]++)
                                                | (?<days>)(?=\\s++[-+]?\\d)
                                                | $ ))
          """,
          Pattern.COMMENTS);

  /** The date of an ISO 8601 interval: with designators, as in {@code P1Y2D}, or positional. */
  private static final List<Pattern> ISO_DATE =
      isoForms(
          "(?:#y)?(?:#m)?(?:#w)?(?:#d)?",
          "(\\d{4})(\\d\\d)()(\\d\\d)",
          "(?!-?\\d{8}(?!\\d))#(?:-#(?:-()#)?)?");

  private static final List<Pattern> ISO_TIME =
      isoForms(
          "(?:#h)?(?:#m)?(?:#s)?",
          "(\\d\\d)(\\d\\d)(\\d\\d)",
          "(?!-?\\d{6}(?!\\d))#(?::#(?::#)?)?");

  private IntervalParser() {}

  /**
   * Returns the interval, or null if the text is not one.
   *
   * @param defaultUnit the unit of a final number that has no unit
   */
  public static @Nullable Interval read(String text, DateTimeField defaultUnit) {
    return read(text, defaultUnit, /* minuteToSecond= */ false);
  }

  /**
   * Like {@link #read(String, DateTimeField)}.
   *
   * @param minuteToSecond whether {@code 5:07} means minutes and seconds
   */
  public static @Nullable Interval read(
      String text, DateTimeField defaultUnit, boolean minuteToSecond) {
    String value = IGNORED.replaceFrom(text, ' ').strip().toLowerCase(Locale.ROOT);
    try {
      if (value.startsWith("p")) {
        return iso(value);
      }
      boolean ago = value.endsWith(" ago");
      String parts = ago ? StringUtils.substringBeforeLast(value, "ago").strip() : value;
      Interval amount = sum(parts, defaultUnit, minuteToSecond);
      return amount != null && ago ? amount.negated() : amount;
    } catch (ArithmeticException | NumberFormatException overflow) {
      return null;
    }
  }

  private static @Nullable Interval sum(
      String text, DateTimeField defaultUnit, boolean minuteToSecond) {
    Interval sum = Interval.ZERO;
    Set<DateTimeField> seen = EnumSet.noneOf(DateTimeField.class);
    boolean needsHours = false;
    for (Matcher part = PART.matcher(text); part.find(); ) {
      List<DateTimeField> units = unitsOf(part, defaultUnit);
      if (units.isEmpty()
          || !Collections.disjoint(units, seen)
          || (needsHours && units.get(0) != HOUR)) {
        return null;
      }
      seen.addAll(units);
      needsHours = part.group("days") != null;
      sum = sum.plus(amount(part, units.get(0), minuteToSecond));
      if (part.end() == text.length()) {
        return sum;
      }
    }
    return null;
  }

  /** The units that a part gives, which no other part may repeat. Empty for an unknown unit. */
  private static List<DateTimeField> unitsOf(Matcher part, DateTimeField defaultUnit) {
    if (part.group("years") != null) {
      return List.of(MONTH);
    } else if (part.group("first") != null) {
      return List.of(HOUR, MINUTE, SECOND, DateTimeField.MILLISECOND, DateTimeField.MICROSECOND);
    } else if (part.group("unit") != null) {
      List<DateTimeField> unit = DateTimeField.find(part.group("unit")).stream().toList();
      return unit.contains(SECOND) && part.group("count").matches(".*\\.0*[1-9].*")
          ? List.of(SECOND, DateTimeField.MILLISECOND, DateTimeField.MICROSECOND)
          : unit;
    }
    return List.of(part.group("days") != null ? DAY : defaultUnit);
  }

  private static Interval amount(Matcher part, DateTimeField unit, boolean minuteToSecond) {
    String sign = part.group("sign");
    if (part.group("years") != null) {
      return times(YEAR, sign + part.group("years"))
          .plus(times(MONTH, sign + part.group("months")));
    } else if (part.group("first") != null) {
      String third = part.group("third");
      String fraction = part.group("fraction");
      boolean hours = third != null || !(minuteToSecond || fraction != null);
      long micros =
          fraction == null ? 0 : (long) Math.rint(Double.parseDouble("0" + fraction) * 1e6);
      return times(hours ? HOUR : MINUTE, sign + part.group("first"))
          .plus(times(hours ? MINUTE : SECOND, sign + part.group("second")))
          .plus(third == null ? Interval.ZERO : times(SECOND, sign + third))
          .plus(new Interval(0, 0, sign.equals("-") ? -micros : micros));
    }
    return times(unit, sign + part.group("count"));
  }

  /** The whole part is kept apart from the fraction, since a double would round a large one. */
  private static Interval times(DateTimeField unit, String number) {
    String whole = StringUtils.substringBefore(number, '.');
    double fraction = Double.parseDouble("0." + StringUtils.substringAfter(number, '.'));
    return unit.times(
        StringUtils.stripStart(whole, "+-").isEmpty() ? 0 : Long.parseLong(whole),
        number.startsWith("-") ? -fraction : fraction);
  }

  private static List<Pattern> isoForms(String... forms) {
    String number = "(-?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d\\d?)?)";
    return Stream.of(forms).map(form -> Pattern.compile(form.replace("#", number))).toList();
  }

  private static @Nullable Interval iso(String text) {
    Interval date =
        iso(StringUtils.substringBefore(text.substring(1), 't'), ISO_DATE, YEAR, MONTH, WEEK, DAY);
    Interval time = iso(StringUtils.substringAfter(text, 't'), ISO_TIME, HOUR, MINUTE, SECOND);
    return text.length() == 1 || date == null || time == null ? null : date.plus(time);
  }

  /** As in PostgreSQL, each number is first rounded to a double. */
  private static @Nullable Interval iso(String text, List<Pattern> forms, DateTimeField... units) {
    for (Pattern form : forms) {
      Matcher parts = form.matcher(text);
      if (parts.matches()) {
        Interval sum = Interval.ZERO;
        for (int i = 0; i < units.length; i++) {
          String number = parts.group(i + 1);
          if (!Strings.isNullOrEmpty(number)) {
            sum =
                sum.plus(
                    times(units[i], new BigDecimal(Double.parseDouble(number)).toPlainString()));
          }
        }
        return sum;
      }
    }
    return null;
  }
}
