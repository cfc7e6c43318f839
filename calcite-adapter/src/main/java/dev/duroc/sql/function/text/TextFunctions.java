package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.ANY_AS_TEXT;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.value.ValueComparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** String functions. Positions start at 1 and count characters, not UTF-16 code units. */
public final class TextFunctions {

  /** The maximum length of a string that REPEAT or padding produces. */
  private static final int MAX_LENGTH = 1 << 26;

  private TextFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TextFunctions.class, FunctionCategory.TEXT);
    family
        .overloads("||")
        .implementedBy("append", List.of(TEXT, TEXT), TEXT)
        .implementedBy("append", List.of(TEXT, ANY_AS_TEXT), TEXT)
        .implementedBy("append", List.of(ANY_AS_TEXT, TEXT), TEXT);
    family
        .function("CONCAT(value, ...)", "The values joined as text, ignoring NULLs.")
        .implementedBy("concat", List.of(ANY_AS_TEXT), TEXT, VARIADIC, ACCEPTS_NULLS, NEVER_NULL)
        .example("CONCAT('pen ', 3)", "pen 3");
    family
        .function(
            "CONCAT_WS(separator, value, ...)", "The values, or an array, joined with a separator.")
        .implementedBy(
            "join", List.of(TEXT, ANY_AS_TEXT), TEXT, VARIADIC, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("CONCAT_WS('-', 'a', NULL, 'b')", "a-b");
    family
        .function("UPPER(text)", "The text in upper case.")
        .orCalled("UCASE")
        .implementedBy("upper", List.of(TEXT), TEXT)
        .example("UPPER('Pig')", "PIG");
    family
        .function("LOWER(text)", "The text in lower case.")
        .orCalled("LCASE")
        .implementedBy("lower", List.of(TEXT), TEXT)
        .example("LOWER('Pig')", "pig");
    family
        .function("INITCAP(text)", "The text with each word capitalised.")
        .implementedBy("initcap", List.of(TEXT), TEXT)
        .example("INITCAP('little pig')", "Little Pig");
    family
        .function("LENGTH(text)", "The number of characters.")
        .orCalled("CHAR_LENGTH", "CHARACTER_LENGTH")
        .implementedBy("length", List.of(TEXT), INTEGER)
        .example("LENGTH('piglet')", "6");
    family
        .function("OCTET_LENGTH(text)", "The number of bytes in its UTF-8 encoding.")
        .implementedBy("octetLength", List.of(TEXT), INTEGER)
        .example("OCTET_LENGTH('café')", "5");
    family
        .function(
            "SUBSTRING(text, start [, length])",
            "The substring of that length at start, counted from 1.")
        .orCalled("SUBSTR", "MID")
        .implementedBy("substring", List.of(TEXT, BIGINT, BIGINT), TEXT)
        .optional(1)
        .example("SUBSTRING('piglet', 1, 3)", "pig");
    family
        .function("LEFT(text, count)", "The first characters.")
        .implementedBy("left", List.of(TEXT, BIGINT), TEXT)
        .example("LEFT('piglet', 3)", "pig");
    family
        .function("RIGHT(text, count)", "The last characters.")
        .implementedBy("right", List.of(TEXT, BIGINT), TEXT)
        .example("RIGHT('piglet', 3)", "let");
    family
        .function(
            "STRPOS(text, part)", "The position of the first occurrence of part, from 1, or 0.")
        .orCalled("INSTR")
        .implementedBy("position", List.of(TEXT, TEXT), INTEGER)
        .example("STRPOS('piglet', 'let')", "4");
    family
        .function("STARTS_WITH(text, prefix)", "Whether the text starts with the prefix.")
        .implementedBy("startsWith", List.of(TEXT, TEXT), BOOLEAN)
        .example("STARTS_WITH('piglet', 'pig')", "true");
    family.overloads("^@").sameAs("STARTS_WITH");
    family
        .function(
            "BTRIM(text [, characters])",
            "The text without spaces, or those characters, at either end.")
        .implementedBy("trim", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("BTRIM('--pig-', '-')", "pig");
    family
        .function(
            "LTRIM(text [, characters])",
            "The text without spaces, or those characters, at its start.")
        .implementedBy("trimStart", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("LTRIM('--pig-', '-')", "pig-");
    family
        .function(
            "RTRIM(text [, characters])",
            "The text without spaces, or those characters, at its end.")
        .implementedBy("trimEnd", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("RTRIM('--pig-', '-')", "--pig");
    family
        .function("LPAD(text, length [, filler])", "The text padded on the left to that length.")
        .implementedBy("padStart", List.of(TEXT, BIGINT, TEXT), TEXT)
        .optional(1)
        .example("LPAD('7', 3, '0')", "007");
    family
        .function("RPAD(text, length [, filler])", "The text padded on the right to that length.")
        .implementedBy("padEnd", List.of(TEXT, BIGINT, TEXT), TEXT)
        .optional(1)
        .example("RPAD('pig', 5, '.')", "pig..");
    family
        .function("REPLACE(text, part, replacement)", "The text with the part replaced everywhere.")
        .implementedBy("replace", List.of(TEXT, TEXT, TEXT), TEXT)
        .example("REPLACE('banana', 'an', 'o')", "booa");
    family
        .function("REVERSE(text)", "The text backwards.")
        .implementedBy("reverse", List.of(TEXT), TEXT)
        .example("REVERSE('pig')", "gip");
    family
        .function("REPEAT(text, count)", "The text repeated that many times.")
        .implementedBy("repeat", List.of(TEXT, BIGINT), TEXT)
        .example("REPEAT('oink', 2)", "oinkoink");
    family
        .function(
            "SPLIT_PART(text, delimiter, position)",
            "One of the parts between delimiters, counted from 1.")
        .implementedBy("splitPart", List.of(TEXT, TEXT, INTEGER), TEXT)
        .example("SPLIT_PART('a:b:c', ':', 2)", "b");
    family
        .function(
            "TRANSLATE(text, from, to)",
            "The text with each character of from replaced by its match in to.")
        .implementedBy("translate", List.of(TEXT, TEXT, TEXT), TEXT)
        .example("TRANSLATE('pig', 'pi', 'ho')", "hog");
    family
        .function(
            "OVERLAY(text PLACING part FROM start [FOR length])",
            "The text with a substring replaced.")
        .implementedBy("overlay", List.of(TEXT, TEXT, BIGINT, BIGINT), TEXT)
        .optional(1)
        .example("OVERLAY('piglet' PLACING 'pen' FROM 4)", "pigpen");
    family
        .function(
            "LOCATE(part, text [, start])",
            "The position of the first occurrence of part, from 1, or 0.")
        .implementedBy("locate", List.of(TEXT, TEXT, BIGINT), INTEGER)
        .example("LOCATE('an', 'banana', 3)", "4");
    family
        .function(
            "SUBSTRING_INDEX(text, delimiter, count)",
            "The first parts, or with a negative count the last.")
        .implementedBy("substringIndex", List.of(TEXT, TEXT, INTEGER), TEXT)
        .example("SUBSTRING_INDEX('a:b:c', ':', 2)", "a:b");
    family
        .function(
            "FIND_IN_SET(text, list)", "The position of the text in a comma-separated list, or 0.")
        .implementedBy("findInSet", List.of(TEXT, TEXT), INTEGER)
        .example("FIND_IN_SET('b', 'a,b,c')", "2");
    family
        .function("SPACE(count)", "That many spaces.")
        .implementedBy("spaces", List.of(BIGINT), TEXT)
        .example("CONCAT('a', SPACE(3), 'b')", "a   b");
    family
        .function(
            "STRCMP(text, text)", "-1, 0 or 1 as the first sorts before, with or after the second.")
        .implementedBy("compare", List.of(TEXT, TEXT), INTEGER)
        .example("STRCMP('a', 'b')", "-1");
    family
        .function("LEVENSHTEIN(text, text)", "The edit distance between two strings.")
        .implementedBy("distance", List.of(TEXT, TEXT), INTEGER)
        .example("LEVENSHTEIN('pig', 'pen')", "2");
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

  /** Maps each letter to one letter, where Java's strings would make SS of a sharp s. */
  public static String upper(String text) {
    return isAscii(text) ? text.toUpperCase(Locale.ROOT) : map(text, Character::toUpperCase);
  }

  public static String lower(String text) {
    return isAscii(text) ? text.toLowerCase(Locale.ROOT) : map(text, Character::toLowerCase);
  }

  private static boolean isAscii(String text) {
    return CharMatcher.ascii().matchesAllOf(text);
  }

  private static String map(String text, IntUnaryOperator mapping) {
    int[] characters = text.codePoints().map(mapping).toArray();
    return new String(characters, 0, characters.length);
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

  /** The first {@code count} characters. A negative count instead drops that many from the end. */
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
    if (LongMath.saturatedMultiply(text.length(), times) > MAX_LENGTH) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "the text would be over " + MAX_LENGTH + " characters long")
          .toException();
    }
    return times <= 0 || text.isEmpty() ? "" : text.repeat((int) times);
  }

  /** SPLIT_PART. A negative number counts the parts from the end. */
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

  /** The UTF-16 index after the given number of characters, clamped to the string's bounds. */
  private static int offset(String text, long characters) {
    return characters >= length(text)
        ? text.length()
        : text.offsetByCodePoints(0, (int) Math.max(0, characters));
  }

  /** TRANSLATE. A character of {@code from} with no counterpart in {@code to} is removed. */
  public static String translate(String text, String from, String to) {
    int[] sought = from.codePoints().toArray();
    int[] replacements = to.codePoints().toArray();
    StringBuilder result = new StringBuilder();
    for (int character : text.codePoints().toArray()) {
      int index = Ints.indexOf(sought, character);
      if (index < replacements.length) {
        result.appendCodePoint(index < 0 ? character : replacements[index]);
      }
    }
    return result.toString();
  }

  public static String overlay(String text, String insert, long start) {
    return overlay(text, insert, start, length(insert));
  }

  public static String overlay(String text, String insert, long start, long count) {
    return substring(text, 1, LongMath.saturatedSubtract(start, 1))
        + insert
        + substring(text, LongMath.saturatedAdd(start, count));
  }

  public static int locate(String sought, String text, long start) {
    boolean inside = start >= 1 && start <= length(text) + 1L;
    int found = inside ? position(substring(text, start), sought) : 0;
    return found == 0 ? 0 : found + (int) start - 1;
  }

  /** The first {@code count} parts, or the last ones if the count is negative. */
  public static String substringIndex(String text, String delimiter, int count) {
    if (delimiter.isEmpty()) {
      return "";
    }
    List<String> parts = Splitter.on(delimiter).splitToList(text);
    int size = parts.size();
    return String.join(
        delimiter,
        count < 0
            ? parts.subList(Math.max(0, size + count), size)
            : parts.subList(0, Math.min(count, size)));
  }

  public static int findInSet(String sought, String list) {
    return list.isEmpty() ? 0 : Splitter.on(',').splitToList(list).indexOf(sought) + 1;
  }

  public static String spaces(long count) {
    return repeat(" ", count);
  }

  public static int compare(String left, String right) {
    return Integer.signum(ValueComparator.compareText(left, right));
  }

  public static int distance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance().apply(left, right);
  }
}
