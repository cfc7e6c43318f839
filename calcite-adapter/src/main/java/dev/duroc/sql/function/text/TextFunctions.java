package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.ANY_AS_TEXT;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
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

  /** The UTF-16 index after the given number of characters, clamped to the string's bounds. */
  static int offset(String text, long characters) {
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
