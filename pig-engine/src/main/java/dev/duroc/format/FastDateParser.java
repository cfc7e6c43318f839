package dev.duroc.format;

import dev.duroc.row.ByteArrays;
import java.time.LocalDate;

/** A fast path that parses dates of the form {@code 2024-01-31} directly from bytes. */
final class FastDateParser {
  static final long NOT_PLAIN = Long.MIN_VALUE;

  /**
   * A mask of the bytes of {@code yyyy-mm-} that are digits. {@link #ZEROS} is the text {@code
   * 0000-00-}.
   */
  private static final long DIGITS = 0x00FFFF00FFFFFFFFL;

  private static final long ZEROS = 0x2D30302D30303030L;

  private static final int FIRST_YEAR = 1900;

  /** The epoch day on which each month starts, for the years that most dates are in. */
  private static final int[] MONTH_STARTS = monthStarts(200);

  private FastDateParser() {}

  private static int[] monthStarts(int years) {
    int[] starts = new int[12 * years + 1];
    for (int month = 0; month < starts.length; month++) {
      starts[month] = (int) LocalDate.of(FIRST_YEAR + month / 12, 1 + month % 12, 1).toEpochDay();
    }
    return starts;
  }

  /** Returns the days since 1970, or {@link #NOT_PLAIN} if the fast path does not apply. */
  static long epochDay(byte[] bytes, int from, int to) {
    if (to - from != 10) {
      return NOT_PLAIN;
    }
    long values = ByteArrays.getLong(bytes, from) ^ ZEROS;
    int tens = bytes[from + 8] - '0';
    int units = bytes[from + 9] - '0';
    int year =
        1000 * digit(values, 0) + 100 * digit(values, 1) + 10 * digit(values, 2) + digit(values, 3);
    int month = 10 * digit(values, 5) + digit(values, 6);
    int index = 12 * (year - FIRST_YEAR) + month - 1;
    // A byte above 9 has one of its four high bits set, either before or after 6 is added.
    boolean digits =
        ((values | (values + ByteArrays.repeat(6))) & ByteArrays.repeat(0xF0)) == 0
            && (values & ~DIGITS) == 0
            && (tens | units | (9 - units)) >= 0;
    if (!digits || month < 1 || month > 12 || index < 0 || index + 1 >= MONTH_STARTS.length) {
      return NOT_PLAIN;
    }
    int day = MONTH_STARTS[index] + 10 * tens + units - 1;
    return day >= MONTH_STARTS[index] && day < MONTH_STARTS[index + 1] ? day : NOT_PLAIN;
  }

  private static int digit(long values, int position) {
    return (int) (values >>> (Byte.SIZE * position)) & 0xFF;
  }
}
