package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.PRINTED;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions count characters, not UTF-16 units, and start at 1. */
public final class TextFunctions {
  /** The most characters that REPEAT and padding will make. */
  private static final int LONGEST = 1 << 26;

  private TextFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TextFunctions.class, FunctionCategory.TEXT);
    family
        .overloads("||")
        .runs("append", List.of(TEXT, TEXT), TEXT)
        .runs("append", List.of(TEXT, PRINTED), TEXT)
        .runs("append", List.of(PRINTED, TEXT), TEXT);
    family
        .function("CONCAT(value, ...)", "The values joined as text, without NULLs.")
        .runs("concat", List.of(PRINTED), TEXT, VARIADIC, ACCEPTS_NULLS, NEVER_NULL)
        .example("CONCAT('pen ', 3)", "pen 3");
    family
        .function(
            "CONCAT_WS(separator, value, ...)", "The values, or an array, joined with a separator.")
        .runs("join", List.of(TEXT, PRINTED), TEXT, VARIADIC, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("CONCAT_WS('-', 'a', NULL, 'b')", "a-b");
    family
        .function("UPPER(text)", "The text in capitals.")
        .orCalled("UCASE")
        .runs("upper", List.of(TEXT), TEXT)
        .example("UPPER('Pig')", "PIG");
    family
        .function("LOWER(text)", "The text in small letters.")
        .orCalled("LCASE")
        .runs("lower", List.of(TEXT), TEXT)
        .example("LOWER('Pig')", "pig");
    family
        .function("INITCAP(text)", "The text with a capital for each word.")
        .runs("initcap", List.of(TEXT), TEXT)
        .example("INITCAP('little pig')", "Little Pig");
    family
        .function("LENGTH(text)", "How many characters it has.")
        .orCalled("CHAR_LENGTH", "CHARACTER_LENGTH")
        .runs("length", List.of(TEXT), INTEGER)
        .example("LENGTH('piglet')", "6");
    family
        .function("OCTET_LENGTH(text)", "How many bytes it has in UTF-8.")
        .runs("octetLength", List.of(TEXT), INTEGER)
        .example("OCTET_LENGTH('café')", "5");
    family
        .function(
            "SUBSTRING(text, start [, length])", "So many characters from start, counted from 1.")
        .orCalled("SUBSTR", "MID")
        .runs("substring", List.of(TEXT, BIGINT, BIGINT), TEXT)
        .optional(1)
        .example("SUBSTRING('piglet', 1, 3)", "pig");
    family
        .function("LEFT(text, count)", "The first characters.")
        .runs("left", List.of(TEXT, BIGINT), TEXT)
        .example("LEFT('piglet', 3)", "pig");
    family
        .function("RIGHT(text, count)", "The last characters.")
        .runs("right", List.of(TEXT, BIGINT), TEXT)
        .example("RIGHT('piglet', 3)", "let");
    family
        .function("STRPOS(text, part)", "Where part first stands, counted from 1, or 0.")
        .orCalled("INSTR")
        .runs("position", List.of(TEXT, TEXT), INTEGER)
        .example("STRPOS('piglet', 'let')", "4");
    family
        .function("STARTS_WITH(text, prefix)", "Whether the text starts with the prefix.")
        .runs("startsWith", List.of(TEXT, TEXT), BOOLEAN)
        .example("STARTS_WITH('piglet', 'pig')", "true");
    family
        .function(
            "BTRIM(text [, characters])",
            "The text without spaces, or those characters, at either end.")
        .runs("trim", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("BTRIM('--pig-', '-')", "pig");
    family
        .function(
            "LTRIM(text [, characters])",
            "The text without spaces, or those characters, at its start.")
        .runs("trimStart", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("LTRIM('--pig-', '-')", "pig-");
    family
        .function(
            "RTRIM(text [, characters])",
            "The text without spaces, or those characters, at its end.")
        .runs("trimEnd", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("RTRIM('--pig-', '-')", "--pig");
    family
        .function("LPAD(text, length [, filler])", "The text filled on the left to that length.")
        .runs("padStart", List.of(TEXT, BIGINT, TEXT), TEXT)
        .optional(1)
        .example("LPAD('7', 3, '0')", "007");
    family
        .function("RPAD(text, length [, filler])", "The text filled on the right to that length.")
        .runs("padEnd", List.of(TEXT, BIGINT, TEXT), TEXT)
        .optional(1)
        .example("RPAD('pig', 5, '.')", "pig..");
    family
        .function("REPLACE(text, part, replacement)", "The text with the part replaced everywhere.")
        .runs("replace", List.of(TEXT, TEXT, TEXT), TEXT)
        .example("REPLACE('banana', 'an', 'o')", "booa");
    family
        .function("REVERSE(text)", "The text backwards.")
        .runs("reverse", List.of(TEXT), TEXT)
        .example("REVERSE('pig')", "gip");
    family
        .function("REPEAT(text, count)", "The text so many times.")
        .runs("repeat", List.of(TEXT, BIGINT), TEXT)
        .example("REPEAT('oink', 2)", "oinkoink");
    family
        .function(
            "SPLIT_PART(text, delimiter, position)",
            "One of the parts between delimiters, counted from 1.")
        .runs("splitPart", List.of(TEXT, TEXT, INTEGER), TEXT)
        .example("SPLIT_PART('a:b:c', ':', 2)", "b");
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
      throw FunctionErrors.badArgument("the length of a substring cannot be negative");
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
      throw FunctionErrors.badArgument("SPLIT_PART counts parts from 1, or back from -1");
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
