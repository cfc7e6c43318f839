package dev.duroc.sqltype;

import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.MICROS_PER_HOUR;
import static dev.duroc.value.Timestamps.MICROS_PER_MINUTE;
import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a date, a time and a zone, in any order, as PostgreSQL does with its default DateStyle: a
 * numeric date that does not start with its year has the month before the day.
 */
final class DateTimeParser {
  /**
   * The parts that a text has.
   *
   * @param day days since 1970
   * @param time microseconds since midnight
   */
  record Parts(@Nullable Long day, @Nullable Long time, @Nullable SqlTimeZone zone) {}

  private static final int MAX_LENGTH = 128;
  private static final int UNSET = -1;
  private static final String MONTH =
      "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])";

  private static final Pattern TOKEN =
      Pattern.compile(
          """
          \\G[\\s,]*+
          (?: t?(?<clock>\\d{1,2}+:\\d{1,2}+(?::\\d{1,2}+)?+)(?<fraction>\\.\\d*+)?
            | (?<date>(?:\\d{1,7}+|MONTH)(?<mark>[-/.])(?:\\d{1,2}+|MONTH)\\k<mark>(?:\\d{1,7}+|MONTH)
                     | \\d{4}[-.]\\d{3}(?!\\d))
            | (?<sign>[-+])\\s*+(?<offset>\\d{1,4}+(?::\\d{0,2}+){0,2}+)(?!\\d)
            | j\\s*+(?<julian>\\d{1,10}+)(?<part>\\.\\d*+)?(?![.\\d])
            | t?(?<number>\\d{1,9}+)(?<rest>\\.\\d++)?(?:st|nd|rd|th)?(?![/.\\d])(?=(?<minus>-)?)
            | (?<month>MONTH)\\.?
            | (?:sun(?:day)?|mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?
                |fri(?:day)?|sat(?:urday)?|at|on|ad|t)(?![a-z])
            | (?<word>[a-z][-+/_:a-z\\d]*+) )
          """
              .replace("MONTH", MONTH),
          Pattern.COMMENTS);

  private static final Splitter DATE_FIELDS = Splitter.on(CharMatcher.anyOf("-/."));

  private int year = UNSET;
  private int month = UNSET;
  private int day = UNSET;
  private int dayOfYear = UNSET;
  private boolean shortYear;
  private boolean namedMonth;
  private boolean beforeChrist;
  private @Nullable String halfOfDay;
  private @Nullable Long fixedDay;
  private @Nullable Long time;
  private @Nullable SqlTimeZone zone;

  private final @Nullable Long today;

  private DateTimeParser(@Nullable Long today) {
    this.today = today;
  }

  /**
   * Returns the parts of a text, or null if it is not valid.
   *
   * @param today the current date, or null if words such as {@code tomorrow} are not allowed
   */
  static @Nullable Parts parse(String text, @Nullable Long today) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    DateTimeParser parser = new DateTimeParser(today);
    try {
      for (Matcher token = TOKEN.matcher(text.toLowerCase(Locale.ROOT)); token.find(); ) {
        parser.accept(token);
        if (token.end() == text.length()) {
          return new Parts(parser.resolveDay(), parser.resolveTime(), parser.zone);
        }
      }
      return null;
    } catch (DateTimeException invalid) {
      return null;
    }
  }

  private void accept(Matcher token) {
    if (token.group("clock") != null) {
      List<Integer> fields = integers(token.group("clock"));
      // With a fraction, two fields are minutes and seconds.
      boolean minutes = fields.size() == 2 && token.group("fraction") != null;
      setTime(
          minutes ? 0 : fields.get(0),
          fields.get(minutes ? 0 : 1),
          minutes ? fields.get(1) : fields.size() == 3 ? fields.get(2) : 0,
          token.group("fraction"));
    } else if (token.group("date") != null) {
      require(year == UNSET && month == UNSET);
      List<String> fields = DATE_FIELDS.splitToList(token.group("date"));
      require(fields.size() < 3 || !isNumber(fields.get(1)) || isNumber(fields.get(2)));
      fields.stream().filter(field -> !isNumber(field)).forEach(this::monthName);
      fields.stream().filter(DateTimeParser::isNumber).forEach(this::dateField);
    } else if (token.group("offset") != null) {
      offset(token.group("sign").equals("-") ? -1 : 1, token.group("offset"));
    } else if (token.group("julian") != null) {
      setDay(Long.parseLong(token.group("julian")) + Timestamps.FIRST_DAY);
      if (token.group("part") != null) {
        require(time == null);
        time = Math.round(Double.parseDouble("0" + token.group("part")) * MICROS_PER_DAY);
      }
    } else if (token.group("number") != null) {
      // Only a time, as in 040506-08, can run on into an offset.
      require(token.group("minus") == null || hasDate());
      number(token.group("number"), token.group("rest"));
    } else if (token.group("month") != null) {
      monthName(token.group("month"));
    } else if (token.group("word") != null) {
      word(token.group("word"));
    }
  }

  private boolean hasDate() {
    return fixedDay != null
        || dayOfYear != UNSET
        || (year != UNSET && day != UNSET && month != UNSET);
  }

  private void number(String digits, @Nullable String fraction) {
    int value = Integer.parseInt(digits);
    if (hasDate()) {
      require(digits.length() == 6 || digits.length() == 4);
      int clock = digits.length() == 6 ? value : value * 100;
      setTime(clock / 10_000, clock / 100 % 100, clock % 100, fraction);
      return;
    }
    require(fraction == null);
    if (digits.length() >= 6 && year == UNSET && month == UNSET) {
      setYear(digits.substring(0, digits.length() - 4));
      month = value / 100 % 100;
      day = value % 100;
    } else {
      dateField(digits);
    }
  }

  /** Assigns a number to the first field that it can be. */
  private void dateField(String digits) {
    int value = Integer.parseInt(digits);
    if (year == UNSET
        && (day != UNSET || (digits.length() > 2 && (month == UNSET || namedMonth)))) {
      setYear(digits);
    } else if (month == UNSET && year != UNSET && digits.length() == 3) {
      dayOfYear = value;
    } else if (month == UNSET) {
      month = value;
    } else {
      require(day == UNSET);
      day = value;
    }
  }

  private void monthName(String name) {
    require(!namedMonth && (month == UNSET || day == UNSET));
    namedMonth = true;
    day = month == UNSET ? day : month;
    for (Month each : Month.values()) {
      if (each.name().regionMatches(true, 0, name, 0, 3)) {
        month = each.getValue();
      }
    }
  }

  private void word(String word) {
    switch (word) {
      case "am", "pm" -> halfOfDay = word;
      case "bc" -> beforeChrist = true;
      case "allballs" -> {
        setTime(0, 0, 0, null);
        setZone(SqlTimeZone.UTC);
      }
      case "yesterday", "today", "tomorrow" -> {
        require(today != null);
        int days = word.equals("today") ? 0 : word.equals("tomorrow") ? 1 : -1;
        setDay(requireNonNullElse(today, 0L) + days);
      }
      default -> setZone(TimeZones.find(word));
    }
  }

  private void offset(int sign, String digits) {
    List<Integer> fields = integers(digits);
    boolean joined = fields.size() == 1 && digits.length() > 2;
    int hours = joined ? fields.get(0) / 100 : fields.get(0);
    int minutes = joined ? fields.get(0) % 100 : fields.size() > 1 ? fields.get(1) : 0;
    int seconds = fields.size() > 2 ? fields.get(2) : 0;
    require(hours <= 15 && minutes <= 59 && seconds <= 59);
    setZone(TimeZones.ofOffset(sign * ((hours * 60L + minutes) * 60 + seconds)));
  }

  private void setYear(String digits) {
    year = Integer.parseInt(digits);
    shortYear = digits.length() <= 2;
  }

  private void setDay(long days) {
    require(fixedDay == null);
    fixedDay = days;
  }

  private void setTime(int hour, int minute, int second, @Nullable String fraction) {
    require(time == null && minute <= 59 && second <= 60);
    time =
        hour * MICROS_PER_HOUR
            + minute * MICROS_PER_MINUTE
            + second * MICROS_PER_SECOND
            + (fraction == null ? 0 : (long) Math.rint(Double.parseDouble("0" + fraction) * 1e6));
  }

  private void setZone(@Nullable SqlTimeZone found) {
    require(zone == null && found != null);
    zone = found;
  }

  private @Nullable Long resolveDay() {
    if (year == UNSET && month == UNSET) {
      require(!beforeChrist);
      return fixedDay;
    }
    require(fixedDay == null && year != UNSET && (year > 0 || (shortYear && !beforeChrist)));
    int start = LocalizedValue.CENTURY_START;
    int proleptic =
        beforeChrist ? 1 - year : shortYear ? start + Math.floorMod(year - start, 100) : year;
    return (dayOfYear == UNSET
            ? LocalDate.of(proleptic, month, day)
            : LocalDate.ofYearDay(proleptic, dayOfYear))
        .toEpochDay();
  }

  private @Nullable Long resolveTime() {
    if (time == null) {
      require(halfOfDay == null);
      return null;
    } else if (halfOfDay == null) {
      require(time <= MICROS_PER_DAY);
      return time;
    }
    require(time < 13 * MICROS_PER_HOUR);
    long half = 12 * MICROS_PER_HOUR;
    return time % half + (halfOfDay.equals("pm") ? half : 0);
  }

  private static List<Integer> integers(String text) {
    return Splitter.on(':')
        .splitToStream(text)
        .map(digits -> digits.isEmpty() ? 0 : Integer.parseInt(digits))
        .toList();
  }

  private static boolean isNumber(String field) {
    return Character.isDigit(field.charAt(0));
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new DateTimeException("not a date or a time");
    }
  }
}
