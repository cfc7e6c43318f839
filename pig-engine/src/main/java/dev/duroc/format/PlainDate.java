package dev.duroc.format;

import dev.duroc.row.Slice;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Reads the usual way of writing a date, {@code 2024-01-31}, straight from bytes. */
final class PlainDate {
  static final long NOT_PLAIN = Long.MIN_VALUE;

  private PlainDate() {}

  /** The days since 1970, or {@link #NOT_PLAIN}. */
  static long epochDay(Slice text) {
    byte[] bytes = text.bytes();
    int from = text.from();
    if (text.length() != 10 || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
      return NOT_PLAIN;
    }
    int year = digits(bytes, from, 4);
    int month = digits(bytes, from + 5, 2);
    int day = digits(bytes, from + 8, 2);
    boolean valid =
        year >= 1
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return valid ? LocalDate.of(year, month, day).toEpochDay() : NOT_PLAIN;
  }

  private static int digits(byte[] bytes, int from, int count) {
    int value = 0;
    for (int at = from; at < from + count; at++) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return -1;
      }
      value = value * 10 + bytes[at] - '0';
    }
    return value;
  }
}
