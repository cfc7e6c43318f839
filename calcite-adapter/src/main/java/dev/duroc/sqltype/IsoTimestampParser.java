package dev.duroc.sqltype;

import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.MICROS_PER_MINUTE;
import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * A fast path for timestamps such as {@code 2024-01-31 13:00:00.123456} and {@code
 * 2024-01-31T13:00:00+01:00}, parsed directly from bytes.
 */
public final class IsoTimestampParser {
  /** The result if the fast path does not apply. */
  public static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final int LENGTH = "2024-01-31 13:00:00".length();

  /** Stands for two bytes that are not digits. It makes any field that contains it negative. */
  private static final int NOT_DIGITS = -100_000;

  private IsoTimestampParser() {}

  /** Parses an instant, which must have an offset, or else a local time, which must not. */
  public static long parse(byte[] text, int from, int to, boolean instant) {
    if (to - from < LENGTH
        || text[from + 4] != '-'
        || text[from + 7] != '-'
        || (text[from + 10] != ' ' && text[from + 10] != 'T')
        || text[from + 13] != ':'
        || text[from + 16] != ':') {
      return NOT_PLAIN;
    }
    int year = pair(text, from) * 100 + pair(text, from + 2);
    int month = pair(text, from + 5);
    int day = pair(text, from + 8);
    int hour = pair(text, from + 11);
    int minute = pair(text, from + 14);
    int second = pair(text, from + 17);
    if (((year - 1) | (month - 1) | (12 - month) | (day - 1)) < 0
        || (hour | (23 - hour) | minute | (59 - minute) | second | (59 - second)) < 0
        || day > Month.of(month).length(Year.isLeap(year))) {
      return NOT_PLAIN;
    }
    long micros =
        LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY
            + ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND;
    int at = from + LENGTH;
    if (at + 1 < to && text[at] == '.' && isDigit(text[at + 1])) {
      at++;
      for (long unit = MICROS_PER_SECOND / 10; unit > 0 && at < to && isDigit(text[at]); at++) {
        micros += (text[at] - '0') * unit;
        unit /= 10;
      }
    }
    return instant ? applyOffset(micros, text, at, to) : at == to ? micros : NOT_PLAIN;
  }

  private static long applyOffset(long local, byte[] text, int at, int to) {
    if (to - at == 1 && text[at] == 'Z') {
      return local;
    }
    boolean hasMinutes = to - at == 6 && text[at + 3] == ':';
    if (!(to - at == 3 || hasMinutes) || (text[at] != '+' && text[at] != '-')) {
      return NOT_PLAIN;
    }
    int hours = pair(text, at + 1);
    int minutes = hasMinutes ? pair(text, at + 4) : 0;
    long offset = (hours * 60L + minutes) * MICROS_PER_MINUTE;
    if ((hours | (15 - hours) | minutes | (59 - minutes)) < 0) {
      return NOT_PLAIN;
    }
    return text[at] == '+' ? local - offset : local + offset;
  }

  private static int pair(byte[] text, int at) {
    return isDigit(text[at]) && isDigit(text[at + 1])
        ? (text[at] - '0') * 10 + text[at + 1] - '0'
        : NOT_DIGITS;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
