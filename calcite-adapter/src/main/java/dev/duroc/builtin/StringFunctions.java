package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.scalar;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.base.CharMatcher;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The builtins that work on text. Positions count UTF-16 units from 0, as Java's do. */
public final class StringFunctions {
  /** {@code (text, pattern)}: Pig's MATCHES, which tests the whole text. */
  public static final Routine MATCHES = Routine.of("MATCHES", StringFunctions.class, "matches");

  private static final Class<?> HERE = StringFunctions.class;
  private static final Pattern WHITESPACE = Pattern.compile("\\s");
  private static final long TOKEN_DELIMITERS =
      1L << ' ' | 1L << '"' | 1L << ',' | 1L << '(' | 1L << ')' | 1L << '*';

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
              .runs(HERE, "format"),
          scalar("REPLACE")
              .takes(CHARARRAY, CHARARRAY, CHARARRAY)
              .returns(CHARARRAY)
              .runs(HERE, "replace"),
          scalar("REGEX_EXTRACT")
              .takes(CHARARRAY, CHARARRAY, INT)
              .definedWith(1)
              .returns(CHARARRAY)
              .runs(HERE, "extract"),
          scalar("REGEX_EXTRACT_ALL")
              .takes(CHARARRAY, CHARARRAY)
              .definedWith(1)
              .returns(PigType.TUPLE)
              .runs(HERE, "extractAll"),
          scalar("REGEX_SEARCH")
              .takes(CHARARRAY, CHARARRAY)
              .returns(PigType.bag(Schema.of(new Field("match", CHARARRAY))))
              .runs(HERE, "search"),
          scalar("STRSPLIT").takes(CHARARRAY).returns(PigType.TUPLE).runs(HERE, "splitAtBlanks"),
          scalar("STRSPLIT").takes(CHARARRAY, CHARARRAY).returns(PigType.TUPLE).runs(HERE, "split"),
          scalar("STRSPLIT")
              .takes(CHARARRAY, CHARARRAY, INT)
              .returns(PigType.TUPLE)
              .runs(HERE, "splitUpTo"),
          scalar("STRSPLITTOBAG")
              .takes(CHARARRAY)
              .returns(PigType.BAG)
              .runs(HERE, "splitAtBlanksToBag"),
          scalar("STRSPLITTOBAG")
              .takes(CHARARRAY, CHARARRAY)
              .returns(PigType.BAG)
              .runs(HERE, "splitToBag"),
          scalar("STRSPLITTOBAG")
              .takes(CHARARRAY, CHARARRAY, INT)
              .returns(PigType.BAG)
              .runs(HERE, "splitUpToBag"),
          scalar("TOKENIZE")
              .takes(CHARARRAY)
              .returns(StringFunctions::tokensOf)
              .runs(HERE, "tokenize"),
          scalar("TOKENIZE")
              .takes(CHARARRAY, CHARARRAY)
              .returns(StringFunctions::tokensOf)
              .runs(HERE, "tokenizeAt"));

  private StringFunctions() {}

  private static Field tokensOf(List<Field> arguments) {
    return new Field(
        "bag_of_tokenTuples_from_" + arguments.get(0).name(),
        PigType.bag("tuple_of_tokens", Schema.of(new Field("token", CHARARRAY))));
  }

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

  public static boolean matches(String text, Pattern pattern) {
    return pattern.matcher(text).matches();
  }

  public static @Nullable String replace(String text, Pattern pattern, String replacement) {
    try {
      return pattern.matcher(text).replaceAll(replacement);
    } catch (IllegalArgumentException | IndexOutOfBoundsException noSuchGroup) {
      return null;
    }
  }

  public static @Nullable String extract(
      List<String> wholeText, String text, Pattern pattern, int group) {
    Matcher matcher = pattern.matcher(text);
    return finds(matcher, wholeText, false) && group >= 0 && group <= matcher.groupCount()
        ? matcher.group(group)
        : null;
  }

  public static @Nullable Tuple extractAll(List<String> wholeText, String text, Pattern pattern) {
    Matcher matcher = pattern.matcher(text);
    if (!finds(matcher, wholeText, true)) {
      return null;
    }
    Object[] groups = new Object[matcher.groupCount()];
    for (int i = 0; i < groups.length; i++) {
      groups[i] = matcher.group(i + 1);
    }
    return new Tuple(groups);
  }

  /** A DEFINE may say whether the whole text must match. */
  private static boolean finds(Matcher matcher, List<String> wholeText, boolean byDefault) {
    return (wholeText.isEmpty() ? byDefault : Boolean.parseBoolean(wholeText.get(0)))
        ? matcher.matches()
        : matcher.find();
  }

  public static @Nullable Bag search(String text, Pattern pattern) {
    Matcher matcher = pattern.matcher(text);
    List<Tuple> matches = new ArrayList<>();
    while (matcher.find()) {
      if (matcher.groupCount() == 0) {
        throw Failures.badValue(
            "REGEX_SEARCH needs a group in " + Failures.show(pattern.pattern()),
            "put parentheses round the part to keep");
      }
      matches.add(Tuple.of(matcher.group(1)));
    }
    return matches.isEmpty() ? null : Bag.of(matches);
  }

  public static Tuple splitAtBlanks(String text) {
    return splitUpTo(text, WHITESPACE, 0);
  }

  public static Tuple split(String text, Pattern delimiter) {
    return splitUpTo(text, delimiter, 0);
  }

  public static Tuple splitUpTo(String text, Pattern delimiter, int limit) {
    // For one plain character String.split needs no matcher.
    String source = delimiter.pattern();
    boolean plain = source.length() == 1 && ".$|^".indexOf(source.charAt(0)) < 0;
    return new Tuple(plain ? text.split(source, limit) : delimiter.split(text, limit));
  }

  public static Bag splitAtBlanksToBag(String text) {
    return splitUpToBag(text, WHITESPACE, 0);
  }

  public static Bag splitToBag(String text, Pattern delimiter) {
    return splitUpToBag(text, delimiter, 0);
  }

  public static Bag splitUpToBag(String text, Pattern delimiter, int limit) {
    return BagFunctions.ofEach(splitUpTo(text, delimiter, limit).fields());
  }

  public static Bag tokenize(String text) {
    List<Tuple> tokens = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ' ';
      if (c < Long.SIZE && (TOKEN_DELIMITERS >>> c & 1) != 0) {
        if (i > start) {
          tokens.add(Tuple.of(text.substring(start, i)));
        }
        start = i + 1;
      }
    }
    return Bag.of(tokens);
  }

  public static Bag tokenizeAt(String text, String delimiters) {
    return BagFunctions.ofEach(Collections.list(new StringTokenizer(text, delimiters)));
  }
}
