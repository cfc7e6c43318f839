package dev.duroc.builtin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses numbers as Pig does: anything that Java parses as a double is accepted as an int, and
 * truncated. Anything else is null. Plain numbers and plain words are handled without allocating a
 * String or throwing an exception.
 */
final class PigNumberParser {
  private static final long NOT_PLAIN = Long.MIN_VALUE;
  private static final int MAX_PLAIN_DIGITS = 18;

  /** Up to this many digits, an integer and a power of ten are exact, and so is their quotient. */
  private static final int MAX_EXACT_DIGITS = 15;

  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  /** Beyond this scale, adding two bigdecimals could take hours. */
  private static final int MAX_SCALE = 100_000;

  private PigNumberParser() {}

  static @Nullable Integer toInt(byte[] text, int from, int to) {
    long plain = plainInteger(text, from, to);
    if (plain != NOT_PLAIN) {
      return plain == (int) plain ? (int) plain : null;
    }
    Double real = toDouble(text, from, to);
    return real != null && real > Integer.MIN_VALUE - 1.0 && real < Integer.MAX_VALUE + 1.0
        ? real.intValue()
        : null;
  }

  /** Parses a long. If {@code suffixed}, an L suffix is allowed, as it is in a file. */
  static @Nullable Long toLong(byte[] text, int from, int to, boolean suffixed) {
    long plain = plainInteger(text, from, to);
    if (plain != NOT_PLAIN) {
      return plain;
    }
    String trimmed = new String(text, from, to - from, ISO_8859_1).trim();
    String digits =
        suffixed && (trimmed.endsWith("L") || trimmed.endsWith("l"))
            ? trimmed.substring(0, trimmed.length() - 1)
            : trimmed;
    Long exact = Longs.tryParse(digits);
    if (exact != null) {
      return exact;
    }
    Double real = parse(digits, Double::valueOf);
    return real != null && Math.abs(real) <= 0x1p63 ? real.longValue() : null;
  }

  static @Nullable Double toDouble(byte[] text, int from, int to) {
    boolean negative = from < to && text[from] == '-';
    long digits = 0;
    int count = 0;
    int point = -1;
    int at = negative ? from + 1 : from;
    for (; at < to && count < MAX_EXACT_DIGITS; at++) {
      if (text[at] >= '0' && text[at] <= '9') {
        digits = 10 * digits + text[at] - '0';
        count++;
      } else if (text[at] == '.' && point < 0) {
        point = count;
      } else {
        break;
      }
    }
    if (at < to || count == 0) {
      return parse(new String(text, from, to - from, ISO_8859_1), Double::valueOf);
    }
    double magnitude = (double) digits / POWERS_OF_TEN[point < 0 ? 0 : count - point];
    return negative ? -magnitude : magnitude;
  }

  static @Nullable Float toFloat(String text) {
    return parse(text, Float::valueOf);
  }

  static @Nullable BigInteger toBigInteger(String text) {
    return parse(text, BigInteger::new);
  }

  static @Nullable BigDecimal toBigDecimal(String text) {
    BigDecimal number = parse(text, BigDecimal::new);
    return number != null && Math.abs((long) number.scale()) <= MAX_SCALE ? number : null;
  }

  private static long plainInteger(byte[] text, int from, int to) {
    int start = from < to && text[from] == '-' ? from + 1 : from;
    if (start == to || to - start > MAX_PLAIN_DIGITS) {
      return NOT_PLAIN;
    }
    long number = 0;
    for (int at = start; at < to; at++) {
      int digit = text[at] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      number = 10 * number + digit;
    }
    return start == from ? number : -number;
  }

  private static <T> @Nullable T parse(String text, Function<String, T> parser) {
    String trimmed = text.trim();
    boolean named = trimmed.equals("NaN") || trimmed.equals("Infinity");
    if (!named && (trimmed.isEmpty() || "0123456789+-.".indexOf(trimmed.charAt(0)) < 0)) {
      return null;
    }
    try {
      return parser.apply(text);
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }
}
