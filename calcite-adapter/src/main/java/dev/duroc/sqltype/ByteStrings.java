package dev.duroc.sqltype;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Converts between bytes and the text forms of bytea. A value of that type is represented as its
 * hex form, such as {@code \x0aff}.
 */
public final class ByteStrings {
  private static final String PREFIX = "\\x";
  private static final int OCTAL_DIGITS = 3;

  private ByteStrings() {}

  public static String of(byte[] bytes) {
    return PREFIX + HexFormat.of().formatHex(bytes);
  }

  public static byte[] toBytes(String value) {
    return HexFormat.of().parseHex(value, PREFIX.length(), value.length());
  }

  public static int length(String value) {
    return (value.length() - PREFIX.length()) / 2;
  }

  /** Parses the hex form or the escape form. Returns null if the text is neither. */
  static byte @Nullable [] parse(String text) {
    return text.startsWith(PREFIX) ? parseHex(text.substring(PREFIX.length())) : parseEscaped(text);
  }

  /** Parses pairs of hexadecimal digits, between which there may be white space. */
  public static byte @Nullable [] parseHex(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = 0; i < text.length(); i++) {
      if (" \t\n\r".indexOf(text.charAt(i)) >= 0) {
        continue;
      }
      if (++i == text.length()
          || !HexFormat.isHexDigit(text.charAt(i - 1))
          || !HexFormat.isHexDigit(text.charAt(i))) {
        return null;
      }
      bytes.write(HexFormat.fromHexDigits(text, i - 1, i + 1));
    }
    return bytes.toByteArray();
  }

  /** Parses text in which a backslash is doubled, or starts a byte's three octal digits. */
  public static byte @Nullable [] parseEscaped(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int start = 0;
    for (int slash; (slash = text.indexOf('\\', start)) >= 0; ) {
      bytes.writeBytes(text.substring(start, slash).getBytes(UTF_8));
      String digits = StringUtils.mid(text, slash + 1, OCTAL_DIGITS);
      if (digits.startsWith("\\")) {
        bytes.write('\\');
        start = slash + 2;
      } else if (digits.matches("[0-3][0-7][0-7]")) {
        bytes.write(Integer.parseInt(digits, 8));
        start = slash + 1 + OCTAL_DIGITS;
      } else {
        return null;
      }
    }
    bytes.writeBytes(text.substring(start).getBytes(UTF_8));
    return bytes.toByteArray();
  }

  /**
   * The escape form, in which only the backslash, the byte 0 and bytes beyond ASCII are escaped.
   */
  public static String toEscaped(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte next : bytes) {
      if (next <= 0) {
        text.append('\\')
            .append(Strings.padStart(Integer.toOctalString(next & 0xff), OCTAL_DIGITS, '0'));
      } else {
        text.append(next == '\\' ? "\\" : "").append((char) next);
      }
    }
    return text.toString();
  }
}
