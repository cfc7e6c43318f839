package dev.duroc.sql.function;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.TypeFamily.ARRAY;
import static dev.duroc.sql.function.base.TypeFamily.ELEMENT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.text.XmlPaths;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Functions that create, edit and join arrays. {@link SqlArrays} defines how arrays are
 * represented.
 */
public final class ArrayFunctions {
  private static final int MAX_FILL = 1 << 24;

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
        .function("XPATH(xml, path)", "An array of the strings that the path selects.")
        .implementedBy("xpath", List.of(TEXT, TEXT), TEXT_ARRAY)
        .example("XPATH('<a><b>x</b><b>y</b></a>', 'a/b/text()')", "{x,y}");
    family
        .function("ARRAY_TO_STRING(array, separator)", "The elements joined as text.")
        .orCalled("ARRAY_JOIN")
        .implementedBy("join", List.of(TEXT_ARRAY, TEXT), TEXT)
        .implementedBy("join", List.of(TEXT_ARRAY, TEXT, TEXT), TEXT, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_TO_STRING(ARRAY['a', 'b'], '+')", "a+b");
    family.overloads("$FIRST_LETTERS").unary("firstLetters", TEXT_ARRAY);
    family.overloads("CONCAT_WS").implementedBy("join", List.of(TEXT, TEXT_ARRAY), TEXT);
    family
        .function("ARRAY_REMOVE(array, value)", "The array without that value.")
        .implementedBy("remove", List.of(ARRAY, ELEMENT), ARRAY, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_REMOVE(ARRAY[4, 6, 4], 4)", "{6}");
    family
        .function("ARRAY_APPEND(array, value)", "The array with the value appended.")
        .implementedBy("append", List.of(ARRAY, ELEMENT), ARRAY, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_APPEND(ARRAY[4, 6], 8)", "{4,6,8}");
    family
        .function("ARRAY_PREPEND(value, array)", "The array with the value put first.")
        .implementedBy("prepend", List.of(ELEMENT, ARRAY), ARRAY, ACCEPTS_NULLS, NEVER_NULL)
        .example("ARRAY_PREPEND(2, ARRAY[4, 6])", "{2,4,6}");
    family
        .function("ARRAY_CAT(array, array)", "The elements of both arrays.")
        .implementedBy("concatenate", List.of(ARRAY, ARRAY), ARRAY, ACCEPTS_NULLS)
        .example("ARRAY_CAT(ARRAY[2], ARRAY[4, 6])", "{2,4,6}");
    family
        .function(
            "ARRAY_REPLACE(array, value, replacement)",
            "The array with that value replaced everywhere.")
        .implementedBy(
            "replace", List.of(ARRAY, ELEMENT, ELEMENT), ARRAY, ACCEPTS_NULLS, MAY_BE_NULL)
        .example("ARRAY_REPLACE(ARRAY[4, 6, 4], 4, 5)", "{5,6,5}");
    family
        .function("ARRAY_FILL(value, ARRAY[length])", "An array of that many copies of the value.")
        .implementedBy(
            "fill",
            List.of(ELEMENT, TypeFamily.INTEGER_ARRAY, TypeFamily.INTEGER_ARRAY),
            ARRAY,
            ACCEPTS_NULLS,
            NEVER_NULL)
        .optional(1)
        .example("ARRAY_FILL(7, ARRAY[3])", "{7,7,7}");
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

  public static Tuple firstLetters(Tuple words) {
    return new Tuple(
        words.fields().stream()
            .map(word -> word == null ? null : word.toString().substring(0, 1))
            .toArray());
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

  public static @Nullable String join(
      @Nullable Tuple strings, @Nullable String separator, @Nullable String nullString) {
    if (strings == null || separator == null) {
      return null;
    }
    return nullString == null
        ? join(strings, separator)
        : Joiner.on(separator).useForNull(nullString).join(strings.fields());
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

  public static Tuple prepend(@Nullable Object value, @Nullable Tuple array) {
    return requireNonNull(concatenate(append(null, value), array));
  }

  public static @Nullable Tuple concatenate(@Nullable Tuple left, @Nullable Tuple right) {
    return (Tuple) ArrayOperators.concatenate(PhysicalType.TUPLE, left, right);
  }

  public static @Nullable Tuple replace(
      @Nullable Tuple array, @Nullable Object value, @Nullable Object replacement) {
    return array == null
        ? null
        : new Tuple(
            array.fields().stream().map(each -> same(each, value) ? replacement : each).toArray());
  }

  public static Tuple fill(@Nullable Object value, @Nullable Tuple lengths) {
    if (lengths == null || lengths.fields().contains(null)) {
      throw Diagnostic.error(ErrorCode.NULL_VALUE, "the length for ARRAY_FILL cannot be NULL")
          .toException();
    } else if (lengths.size() > 1) {
      throw SqlArrays.multidimensional();
    }
    int length = lengths.size() > 0 && lengths.get(0) instanceof Integer given ? given : 0;
    if (length < 0 || length > MAX_FILL) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "ARRAY_FILL takes a length from 0 to " + MAX_FILL)
          .toException();
    }
    return new Tuple(Collections.nCopies(length, value).toArray());
  }

  /** The third argument has the first subscript of each dimension. */
  public static Tuple fill(
      @Nullable Object value, @Nullable Tuple lengths, @Nullable Tuple starts) {
    Tuple array = fill(value, lengths);
    if (starts == null
        || starts.fields().contains(null)
        || starts.size() != requireNonNull(lengths).size()) {
      throw FunctionErrors.badArgument("ARRAY_FILL takes one lower bound for each length");
    } else if (array.size() > 0 && !same(starts.get(0), 1)) {
      throw Diagnostic.unsupported("an array with explicit bounds").toException();
    }
    return array;
  }

  public static Tuple sort(Tuple array) {
    return new Tuple(array.fields().stream().sorted(SqlArrays::compareValues).toArray());
  }

  public static Tuple distinct(Tuple array) {
    Set<@Nullable Object> seen = new TreeSet<>(SqlArrays::compareValues);
    return new Tuple(array.fields().stream().filter(seen::add).toArray());
  }

  static boolean same(@Nullable Object left, @Nullable Object right) {
    return SqlArrays.compareValues(left, right) == 0;
  }
}
