package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.BOOLEAN;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.PRINTED;
import static dev.duroc.sql.function.base.ValueKind.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.base.ValueKind;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions count characters, not UTF-16 units, and start at 1. */
public final class TextFunctions {
  /** The most characters that REPEAT and padding will make. */
  private static final int LONGEST = 1 << 26;

  private TextFunctions() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(TextFunctions.class);
    family.add("||", List.of(TEXT, TEXT), TEXT, "append");
    family.add("||", List.of(TEXT, PRINTED), TEXT, "append");
    family.add("||", List.of(PRINTED, TEXT), TEXT, "append");
    family.add("CONCAT", List.of(PRINTED), TEXT, "concat", VARIADIC, ACCEPTS_NULLS, NEVER_NULL);
    family.add(
        "CONCAT_WS", List.of(TEXT, PRINTED), TEXT, "join", VARIADIC, ACCEPTS_NULLS, MAY_BE_NULL);
    family.add("UPPER", List.of(TEXT), TEXT, "upper");
    family.add("LOWER", List.of(TEXT), TEXT, "lower");
    family.add("INITCAP", List.of(TEXT), TEXT, "initcap");
    family.add("LENGTH", List.of(TEXT), INTEGER, "length");
    family.add("OCTET_LENGTH", List.of(TEXT), INTEGER, "octetLength");
    family.add("SUBSTRING", List.of(TEXT, BIGINT), TEXT, "substring");
    family.add("SUBSTRING", List.of(TEXT, BIGINT, BIGINT), TEXT, "substring");
    family.add("LEFT", List.of(TEXT, BIGINT), TEXT, "left");
    family.add("RIGHT", List.of(TEXT, BIGINT), TEXT, "right");
    family.add("STRPOS", List.of(TEXT, TEXT), INTEGER, "position");
    family.add("STARTS_WITH", List.of(TEXT, TEXT), BOOLEAN, "startsWith");
    for (List<ValueKind> parameters : List.of(List.of(TEXT), List.of(TEXT, TEXT))) {
      family.add("BTRIM", parameters, TEXT, "trim");
      family.add("LTRIM", parameters, TEXT, "trimStart");
      family.add("RTRIM", parameters, TEXT, "trimEnd");
    }
    for (List<ValueKind> parameters : List.of(List.of(TEXT, BIGINT), List.of(TEXT, BIGINT, TEXT))) {
      family.add("LPAD", parameters, TEXT, "padStart");
      family.add("RPAD", parameters, TEXT, "padEnd");
    }
    family.add("REPLACE", List.of(TEXT, TEXT, TEXT), TEXT, "replace");
    family.add("REVERSE", List.of(TEXT), TEXT, "reverse");
    family.add("REPEAT", List.of(TEXT, BIGINT), TEXT, "repeat");
    family.add("SPLIT_PART", List.of(TEXT, TEXT, INTEGER), TEXT, "splitPart");
    family.synonyms("UPPER", "UCASE");
    family.synonyms("LOWER", "LCASE");
    family.synonyms("LENGTH", "CHAR_LENGTH", "CHARACTER_LENGTH");
    family.synonyms("SUBSTRING", "SUBSTR", "MID");
    family.synonyms("STRPOS", "INSTR");
    return family;
  }

  public static String append(String left, String right) {
    return left.concat(right);
  }

  public static String concat(@Nullable String... parts) {
    return requireNonNull(join("", parts));
  }

  public static @Nullable String join(@Nullable String separator, @Nullable String... parts) {
    return separator == null ? null : Joiner.on(separator).skipNulls().join(parts);
  }

  public static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  public static String initcap(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int character : text.codePoints().toArray()) {
      result.appendCodePoint(
          inWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
      inWord = Character.isLetterOrDigit(character);
    }
    return result.toString();
  }

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  public static int octetLength(String text) {
    return text.getBytes(UTF_8).length;
  }

  public static String substring(String text, long start) {
    return text.substring(offset(text, LongMath.saturatedSubtract(start, 1)));
  }

  public static String substring(String text, long start, long count) {
    if (count < 0) {
      throw Failures.badArgument("the length of a substring cannot be negative");
    }
    long skipped = LongMath.saturatedSubtract(start, 1);
    return text.substring(
        offset(text, skipped), offset(text, LongMath.saturatedAdd(skipped, count)));
  }

  /** A negative count leaves that many characters off the other end. */
  public static String left(String text, long count) {
    return text.substring(0, offset(text, count < 0 ? length(text) + count : count));
  }

  public static String right(String text, long count) {
    return text.substring(offset(text, count < 0 ? -count : length(text) - count));
  }

  public static int position(String text, String sought) {
    int index = text.indexOf(sought);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  public static boolean startsWith(String text, String prefix) {
    return text.startsWith(prefix);
  }

  public static String trim(String text) {
    return trim(text, " ");
  }

  public static String trim(String text, String characters) {
    return trimEnd(trimStart(text, characters), characters);
  }

  public static String trimStart(String text) {
    return trimStart(text, " ");
  }

  public static String trimStart(String text, String characters) {
    int start = 0;
    while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  public static String trimEnd(String text) {
    return trimEnd(text, " ");
  }

  public static String trimEnd(String text, String characters) {
    int end = text.length();
    while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  public static String padStart(String text, long width) {
    return padStart(text, width, " ");
  }

  public static String padStart(String text, long width, String fill) {
    return padding(text, width, fill) + text.substring(0, offset(text, width));
  }

  public static String padEnd(String text, long width) {
    return padEnd(text, width, " ");
  }

  public static String padEnd(String text, long width, String fill) {
    return text.substring(0, offset(text, width)) + padding(text, width, fill);
  }

  public static String replace(String text, String sought, String replacement) {
    return sought.isEmpty() ? text : text.replace(sought, replacement);
  }

  public static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  public static String repeat(String text, long times) {
    if (LongMath.saturatedMultiply(text.length(), times) > LONGEST) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "the text would be over " + LONGEST + " characters long")
          .toException();
    }
    return times <= 0 || text.isEmpty() ? "" : text.repeat((int) times);
  }

  /** A negative number counts the parts from the end. */
  public static String splitPart(String text, String delimiter, int number) {
    if (number == 0) {
      throw Failures.badArgument("SPLIT_PART counts parts from 1, or back from -1");
    }
    List<String> parts =
        delimiter.isEmpty() ? List.of(text) : Splitter.on(delimiter).splitToList(text);
    int index = number > 0 ? number - 1 : parts.size() + number;
    return index >= 0 && index < parts.size() ? parts.get(index) : "";
  }

  private static String padding(String text, long width, String fill) {
    long missing = Math.max(width, 0) - length(text);
    return missing <= 0 || fill.isEmpty()
        ? ""
        : left(repeat(fill, missing / length(fill) + 1), missing);
  }

  /** The index that follows so many characters, held within the text. */
  private static int offset(String text, long characters) {
    return characters >= length(text)
        ? text.length()
        : text.offsetByCodePoints(0, (int) Math.max(0, characters));
  }
}
