package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.scalar;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.base.CharMatcher;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.io.ByteArrayOutputStream;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The builtins that work on text. Positions count UTF-16 units from 0, as Java's do. */
public final class StringFunctions {

  private static final Class<?> HERE = StringFunctions.class;

  static final List<Builtin> BUILTINS =
      List.of(
          scalar("UPPER").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "upper"),
          scalar("LOWER").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "lower"),
          scalar("UCFIRST").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "upperFirst"),
          scalar("LCFIRST").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "lowerFirst"),
          // TRIM also drops tabs and other control characters; LTRIM and RTRIM drop only spaces.
          scalar("TRIM").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "trim"),
          scalar("LTRIM").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "trimLeft"),
          scalar("RTRIM").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "trimRight"),
          scalar("SIZE").takes(CHARARRAY).returns(LONG).runs(HERE, "length"),
          scalar("CONCAT")
              .takes(CHARARRAY, CHARARRAY)
              .andMore()
              .returns(CHARARRAY)
              .runs(HERE, "concat"),
          scalar("CONCAT")
              .takes(BYTEARRAY, BYTEARRAY)
              .andMore()
              .returns(BYTEARRAY)
              .runs(HERE, "concatBytes"),
          scalar("SUBSTRING").takes(CHARARRAY, INT, INT).returns(CHARARRAY).runs(HERE, "substring"),
          scalar("INDEXOF").takes(CHARARRAY, CHARARRAY).returns(INT).runs(HERE, "indexOf"),
          scalar("INDEXOF").takes(CHARARRAY, CHARARRAY, INT).returns(INT).runs(HERE, "indexFrom"),
          scalar("LAST_INDEX_OF")
              .takes(CHARARRAY, CHARARRAY)
              .returns(INT)
              .runs(HERE, "lastIndexOf"),
          scalar("STARTSWITH")
              .takes(CHARARRAY, CHARARRAY)
              .returns(BOOLEAN)
              .runs(HERE, "startsWith"),
          scalar("ENDSWITH").takes(CHARARRAY, CHARARRAY).returns(BOOLEAN).runs(HERE, "endsWith"),
          scalar("EqualsIgnoreCase")
              .takes(CHARARRAY, CHARARRAY)
              .returns(BOOLEAN)
              .runs(HERE, "equalsIgnoreCase"),
          scalar("SPRINTF").takes(CHARARRAY).returns(CHARARRAY).runs(HERE, "format"),
          scalar("SPRINTF")
              .takes(CHARARRAY)
              .takesAnything()
              .andMore()
              .returns(CHARARRAY)
              .runs(HERE, "format"));

  private StringFunctions() {}

  public static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  public static String upperFirst(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  public static String lowerFirst(String text) {
    return text.isEmpty() ? text : Character.toLowerCase(text.charAt(0)) + text.substring(1);
  }

  public static String trim(String text) {
    return text.trim();
  }

  public static String trimLeft(String text) {
    return CharMatcher.is(' ').trimLeadingFrom(text);
  }

  public static String trimRight(String text) {
    return CharMatcher.is(' ').trimTrailingFrom(text);
  }

  public static long length(String text) {
    return text.length();
  }

  public static String concat(String... parts) {
    return parts.length == 2 ? parts[0].concat(parts[1]) : String.join("", parts);
  }

  public static Object concatBytes(Object... parts) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (Object part : parts) {
      joined.writeBytes(Casts.bytesOf(part));
    }
    return new Bytes(joined.toByteArray());
  }

  public static @Nullable String substring(String text, int from, int to) {
    int end = Math.min(to, text.length());
    return from < 0 || from > end ? null : text.substring(from, end);
  }

  public static int indexOf(String text, String part) {
    return text.indexOf(part);
  }

  public static int indexFrom(String text, String part, int from) {
    return text.indexOf(part, from);
  }

  public static int lastIndexOf(String text, String part) {
    return text.lastIndexOf(part);
  }

  public static boolean startsWith(String text, String part) {
    return text.startsWith(part);
  }

  public static boolean endsWith(String text, String part) {
    return text.endsWith(part);
  }

  public static boolean equalsIgnoreCase(String left, String right) {
    return left.equalsIgnoreCase(right);
  }

  public static String format(String format, Object... values) {
    try {
      return new Formatter(Locale.ROOT).format(format, values).toString();
    } catch (IllegalFormatException mismatch) {
      throw Failures.badValue(
          "SPRINTF cannot write "
              + Failures.show(new Tuple(values))
              + " as "
              + Failures.show(format),
          "give each value a conversion: `%d` for an int or a long, `%f` for a float or a double, `%s` for anything");
    }
  }
}
