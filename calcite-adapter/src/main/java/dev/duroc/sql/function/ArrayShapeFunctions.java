package dev.duroc.sql.function;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.ARRAY;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.COLLECTION;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Slices of arrays, and the functions of their bounds. An array has one dimension, which starts at
 * 1; an empty array has none.
 */
public final class ArrayShapeFunctions {
  private ArrayShapeFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ArrayShapeFunctions.class, FunctionCategory.ARRAYS);
    family.overloads("$SLICE").implementedBy("slice", List.of(ARRAY, BIGINT, BIGINT), ARRAY);
    family
        .function("TRIM_ARRAY(array, count)", "The array without its last elements.")
        .implementedBy("trim", List.of(ARRAY, INTEGER), ARRAY)
        .example("TRIM_ARRAY(ARRAY[4, 6, 8], 1)", "{4,6}");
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
        .function(
            "ARRAY_LOWER(array, dimension)",
            "The first subscript, or NULL if there are no elements.")
        .implementedBy("lower", List.of(COLLECTION, INTEGER), INTEGER, MAY_BE_NULL)
        .example("ARRAY_LOWER(ARRAY[4, 6], 1)", "1");
    family
        .function(
            "ARRAY_NDIMS(array)", "The number of dimensions, or NULL if there are no elements.")
        .implementedBy("dimensionCount", List.of(COLLECTION), INTEGER, MAY_BE_NULL)
        .example("ARRAY_NDIMS(ARRAY[4, 6])", "1");
    family
        .function("ARRAY_DIMS(array)", "The first and last subscripts, as text.")
        .implementedBy("dimensions", List.of(COLLECTION), TEXT, MAY_BE_NULL)
        .example("ARRAY_DIMS(ARRAY[4, 6])", "[1:2]");
    family
        .setReturning(
            "GENERATE_SUBSCRIPTS(array, dimension [, reverse])",
            "A row for each subscript of the array.")
        .implementedBy(
            "subscripts", List.of(COLLECTION, INTEGER, BOOLEAN), TypeFamily.INTEGER_ARRAY)
        .optional(1)
        .example("GENERATE_SUBSCRIPTS(ARRAY[4, 6], 1)", "1, 2");
    return family;
  }

  /** The elements from one position to another. Bounds outside the array are moved to its ends. */
  public static Tuple slice(Tuple array, long first, long last) {
    long from = Math.max(first, 1) - 1;
    long to = Math.min(last, array.size());
    return from >= to
        ? Tuple.of()
        : new Tuple(array.fields().subList((int) from, (int) to).toArray());
  }

  public static Tuple trim(Tuple array, int count) {
    if (count < 0 || count > array.size()) {
      throw FunctionErrors.badArgument(
          "TRIM_ARRAY can remove from 0 to " + array.size() + " elements, not " + count);
    }
    return slice(array, 1, (long) array.size() - count);
  }

  public static int size(Object collection) {
    return collection instanceof Map<?, ?> map
        ? map.size()
        : ArithmeticOperators.narrow(SqlArrays.count(collection));
  }

  public static @Nullable Integer length(Object array, int dimension) {
    return (dimension != 1 || size(array) == 0) ? null : size(array);
  }

  public static @Nullable Integer lower(Object array, int dimension) {
    return length(array, dimension) == null ? null : 1;
  }

  public static @Nullable Integer dimensionCount(Object array) {
    return size(array) == 0 ? null : 1;
  }

  public static @Nullable String dimensions(Object array) {
    return size(array) == 0 ? null : "[1:" + size(array) + "]";
  }

  public static Tuple subscripts(Object array, int dimension) {
    return subscripts(array, dimension, false);
  }

  public static Tuple subscripts(Object array, int dimension, boolean reverse) {
    int size = dimension == 1 ? size(array) : 0;
    return new Tuple(
        IntStream.rangeClosed(1, size).mapToObj(i -> reverse ? size + 1 - i : i).toArray());
  }
}
