package dev.duroc.sql.function;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.ARRAY;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.COLLECTION;
import static dev.duroc.sql.function.base.TypeFamily.ELEMENT;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sql.function.text.RegexFunctions;
import dev.duroc.sql.function.text.XmlPaths;
import dev.duroc.value.InterruptibleCharSequence;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Functions that create, search and join arrays. {@link SqlArrays} defines how arrays are
 * represented.
 */
public final class ArrayFunctions {
  private ArrayFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ArrayFunctions.class, FunctionCategory.ARRAYS);
    family
        .function("STRING_TO_ARRAY(text, delimiter)", "An array of the parts between delimiters.")
        .implementedBy(
            "stringToArray", List.of(TEXT, TEXT, TEXT), TEXT_ARRAY, ACCEPTS_NULLS, MAY_BE_NULL)
        .optional(1)
        .example("STRING_TO_ARRAY('a:b', ':')", "{a,b}");
    family
        .function("REGEXP_SPLIT_TO_ARRAY(text, regex)", "An array of the parts between matches.")
        .implementedBy("split", List.of(TEXT, TEXT, TEXT), TEXT_ARRAY)
        .optional(1)
        .example("REGEXP_SPLIT_TO_ARRAY('a1b22c', '[0-9]+')", "{a,b,c}");
    family
        .function("REGEXP_MATCH(text, regex)", "An array of the groups of the first match.")
        .implementedBy("groups", List.of(TEXT, TEXT, TEXT), TEXT_ARRAY, MAY_BE_NULL)
        .optional(1)
        .example("REGEXP_MATCH('pen:12', '(.*):(.*)')", "{pen,12}");
    family
        .function(
            "SPLIT(text, regex)",
            "An array of the parts between matches. As in Hive, `SPLIT(…)[0]` is the first.")
        .implementedBy("split", List.of(TEXT, TEXT), TEXT_ARRAY)
        .example("SPLIT('a1b22c', '[0-9]+')", "{a,b,c}");
    family
        .function("XPATH(xml, path)", "An array of the strings that the path selects.")
        .implementedBy("xpath", List.of(TEXT, TEXT), TEXT_ARRAY)
        .example("XPATH('<a><b>x</b><b>y</b></a>', 'a/b/text()')", "{x,y}");
    family
        .function("ARRAY_TO_STRING(array, separator)", "The elements joined as text.")
        .orCalled("ARRAY_JOIN")
        .implementedBy("join", List.of(TEXT_ARRAY, TEXT, TEXT), TEXT)
        .optional(1)
        .example("ARRAY_TO_STRING(ARRAY['a', 'b'], '+')", "a+b");
    family.overloads("CONCAT_WS").implementedBy("join", List.of(TEXT, TEXT_ARRAY), TEXT);
    family
        .function("CARDINALITY(array)", "The number of elements in the array.")
        .orCalled("SIZE")
        .implementedBy("size", List.of(COLLECTION), INTEGER)
        .example("CARDINALITY(ARRAY[4, 6])", "2");
    family
        .function(
            "ARRAY_LENGTH(array, dimension)", "The number of elements, or NULL if there are none.")
        .orCalled("ARRAY_UPPER")
        .implementedBy("length", List.of(COLLECTION, INTEGER), INTEGER, MAY_BE_NULL)
        .example("ARRAY_LENGTH(ARRAY[4, 6], 1)", "2");
    family
        .function("ARRAY_CONTAINS(array, value)", "Whether the array contains the value.")
        .implementedBy("contains", List.of(ARRAY, ELEMENT), BOOLEAN)
        .example("ARRAY_CONTAINS(ARRAY[4, 6], 6)", "true");
    family
        .function(
            "ARRAY_POSITION(array, value)", "The position of the value's first occurrence, from 1.")
        .implementedBy("position", List.of(ARRAY, ELEMENT), INTEGER, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_POSITION(ARRAY[4, 6], 6)", "2");
    family
        .function("ARRAY_REMOVE(array, value)", "The array without that value.")
        .implementedBy("remove", List.of(ARRAY, ELEMENT), ARRAY, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_REMOVE(ARRAY[4, 6, 4], 4)", "{6}");
    family
        .function("ARRAY_APPEND(array, value)", "The array with the value appended.")
        .implementedBy("append", List.of(ARRAY, ELEMENT), ARRAY, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_APPEND(ARRAY[4, 6], 8)", "{4,6,8}");
    family
        .function("SORT_ARRAY(array)", "The array in ascending order.")
        .implementedBy("sort", List.of(ARRAY), ARRAY)
        .example("SORT_ARRAY(ARRAY[6, 4])", "{4,6}");
    family
        .function("ARRAY_DISTINCT(array)", "The array without duplicates.")
        .implementedBy("distinct", List.of(ARRAY), ARRAY)
        .example("ARRAY_DISTINCT(ARRAY[4, 6, 4])", "{4,6}");
    return family;
  }

  public static @Nullable Tuple stringToArray(@Nullable String text, @Nullable String delimiter) {
    return stringToArray(text, delimiter, null);
  }

  /** Implements STRING_TO_ARRAY. A null delimiter splits the string into characters. */
  public static @Nullable Tuple stringToArray(
      @Nullable String text, @Nullable String delimiter, @Nullable String nullString) {
    if (text == null || text.isEmpty()) {
      return text == null ? null : Tuple.of();
    }
    List<String> parts =
        delimiter == null
            ? text.codePoints().mapToObj(Character::toString).toList()
            : delimiter.isEmpty() ? List.of(text) : Splitter.on(delimiter).splitToList(text);
    return new Tuple(parts.stream().map(part -> part.equals(nullString) ? null : part).toArray());
  }

  public static Tuple split(String text, String regex) {
    return split(text, regex, "");
  }

  /**
   * Splits a string at matches. An empty match is ignored at either end of the string and
   * immediately after another match.
   */
  public static Tuple split(String text, String regex, String flags) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (Matcher gap =
            RegexFunctions.compile(regex, flags).matcher(new InterruptibleCharSequence(text));
        gap.find(); ) {
      if (gap.end() > start && gap.start() < text.length()) {
        parts.add(text.substring(start, gap.start()));
        start = gap.end();
      }
    }
    parts.add(text.substring(start));
    return new Tuple(parts.toArray());
  }

  public static @Nullable Tuple groups(String text, String regex) {
    return groups(text, regex, "");
  }

  /** The groups of the first match, or the whole match if the pattern has no groups. */
  public static @Nullable Tuple groups(String text, String regex, String flags) {
    Matcher match =
        RegexFunctions.compile(regex, flags).matcher(new InterruptibleCharSequence(text));
    IntStream groups = IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount());
    return match.find() ? new Tuple(groups.mapToObj(match::group).toArray()) : null;
  }

  public static Tuple xpath(String xml, String path) {
    return xml.isEmpty() ? Tuple.of() : new Tuple(XmlPaths.values(xml, path).toArray());
  }

  public static String join(Tuple strings, String separator) {
    return Joiner.on(separator).skipNulls().join(strings.fields());
  }

  public static String join(String separator, Tuple strings) {
    return join(strings, separator);
  }

  public static String join(Tuple strings, String separator, String nullString) {
    return Joiner.on(separator).useForNull(nullString).join(strings.fields());
  }

  public static int size(Object collection) {
    return collection instanceof Map<?, ?> map
        ? map.size()
        : ArithmeticOperators.narrow(SqlArrays.count(collection));
  }

  public static @Nullable Integer length(Object array, int dimension) {
    if (dimension > 1) {
      throw Diagnostic.unsupported("the length of any dimension but the first").toException();
    }
    return (dimension < 1 || size(array) == 0) ? null : size(array);
  }

  public static boolean contains(Tuple array, Object value) {
    return position(array, value) != null;
  }

  public static @Nullable Integer position(@Nullable Tuple array, @Nullable Object value) {
    int index = array == null ? -1 : Iterables.indexOf(array.fields(), each -> same(each, value));
    return index < 0 ? null : index + 1;
  }

  public static @Nullable Tuple remove(@Nullable Tuple array, @Nullable Object value) {
    return array == null
        ? null
        : new Tuple(array.fields().stream().filter(each -> !same(each, value)).toArray());
  }

  public static Tuple append(@Nullable Tuple array, @Nullable Object value) {
    List<@Nullable Object> elements =
        array == null ? new ArrayList<>() : new ArrayList<>(array.fields());
    elements.add(value);
    return new Tuple(elements.toArray());
  }

  public static Tuple sort(Tuple array) {
    return new Tuple(array.fields().stream().sorted(SqlArrays::compareValues).toArray());
  }

  public static Tuple distinct(Tuple array) {
    Set<@Nullable Object> seen = new TreeSet<>(ValueComparator::compare);
    return new Tuple(array.fields().stream().filter(seen::add).toArray());
  }

  private static boolean same(@Nullable Object left, @Nullable Object right) {
    return ValueComparator.compare(left, right) == 0;
  }
}
