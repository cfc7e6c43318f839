package dev.duroc.sql.function;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.ARRAY;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.ELEMENT;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators and functions that look for values in an array. */
public final class ArraySearchFunctions {
  private ArraySearchFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ArraySearchFunctions.class, FunctionCategory.ARRAYS);
    family.overloads("&&").implementedBy("overlaps", List.of(ARRAY, ARRAY), BOOLEAN);
    family.overloads("@>").implementedBy("containsAll", List.of(ARRAY, ARRAY), BOOLEAN);
    family.overloads("<@").implementedBy("isContainedIn", List.of(ARRAY, ARRAY), BOOLEAN);
    family
        .function("ARRAY_CONTAINS(array, value)", "Whether the array contains the value.")
        .implementedBy("contains", List.of(ARRAY, ELEMENT), BOOLEAN)
        .example("ARRAY_CONTAINS(ARRAY[4, 6], 6)", "true");
    family
        .function(
            "ARRAY_POSITION(array, value [, start])",
            "The position of the value's first occurrence, from 1.")
        .implementedBy(
            "position", List.of(ARRAY, ELEMENT, INTEGER), INTEGER, ACCEPTS_NULLS, MAY_BE_NULL)
        .optional(1)
        .example("ARRAY_POSITION(ARRAY[4, 6], 6)", "2");
    family
        .function("ARRAY_POSITIONS(array, value)", "An array of the positions of the value.")
        .implementedBy(
            "positions",
            List.of(ARRAY, ELEMENT),
            TypeFamily.INTEGER_ARRAY,
            ACCEPTS_NULLS,
            MAY_BE_NULL)
        .example("ARRAY_POSITIONS(ARRAY[4, 6, 4], 4)", "{1,3}");
    family.overloads("WIDTH_BUCKET").implementedBy("bucket", List.of(ELEMENT, ARRAY), INTEGER);
    return family;
  }

  public static boolean overlaps(Tuple left, Tuple right) {
    return right.fields().stream().anyMatch(valuesOf(left)::contains);
  }

  public static boolean containsAll(Tuple array, Tuple values) {
    return valuesOf(array).containsAll(values.fields());
  }

  public static boolean isContainedIn(Tuple values, Tuple array) {
    return containsAll(array, values);
  }

  /** The elements other than NULL, which equals nothing. */
  private static Set<@Nullable Object> valuesOf(Tuple array) {
    Set<@Nullable Object> values = new TreeSet<>(SqlArrays::compareValues);
    array.fields().stream().filter(Objects::nonNull).forEach(values::add);
    return values;
  }

  public static boolean contains(Tuple array, Object value) {
    return position(array, value) != null;
  }

  public static @Nullable Integer position(@Nullable Tuple array, @Nullable Object value) {
    return position(array, value, 1);
  }

  public static @Nullable Integer position(
      @Nullable Tuple array, @Nullable Object value, @Nullable Integer start) {
    if (array == null) {
      return null;
    } else if (start == null) {
      throw Diagnostic.error(ErrorCode.NULL_VALUE, "the start for ARRAY_POSITION cannot be NULL")
          .toException();
    }
    return search(array, value, Math.max(1, start)).findFirst().orElse(null);
  }

  public static @Nullable Tuple positions(@Nullable Tuple array, @Nullable Object value) {
    return array == null ? null : new Tuple(search(array, value, 1).toArray());
  }

  private static Stream<Integer> search(Tuple array, @Nullable Object value, int start) {
    return IntStream.rangeClosed(start, array.size())
        .filter(i -> ArrayFunctions.same(array.get(i - 1), value))
        .boxed();
  }

  /** WIDTH_BUCKET, given the ascending lower bounds of the buckets. */
  public static int bucket(Object value, Tuple bounds) {
    if (bounds.fields().contains(null)) {
      throw Diagnostic.error(
              ErrorCode.NULL_VALUE, "the bounds for WIDTH_BUCKET cannot include NULL")
          .toException();
    }
    int low = 0;
    int high = bounds.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (SqlArrays.compareValues(value, bounds.get(middle)) < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
