package dev.duroc.builtin;

import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Internal functions that implement Pig's operators by reshaping and testing values. Scripts cannot
 * call them by name.
 */
public final class InternalFunctions {
  /** {@code (value...)}: an open tuple of the values. */
  public static final JavaMethodOperator TUPLE = operator("TUPLE", "tuple").acceptingNulls();

  /**
   * {@code (tuple...)}: the concatenation of the tuples. A null tuple contributes one null field.
   */
  public static final JavaMethodOperator CONCAT =
      operator("CONCAT_TUPLES", "concat").acceptingNulls();

  /** {@code (tuple, position)}: the fields from that position to the end. */
  public static final JavaMethodOperator TAIL = operator("TAIL", "tail");

  /**
   * {@code (bytearray, position)}: a field of the tuple or bag that the bytearray holds at run
   * time.
   */
  public static final JavaMethodOperator PART = operator("PART", "part");

  /**
   * {@code (bag)}: the bag, or an empty bag if it is null, which is how nested operators treat
   * null.
   */
  public static final JavaMethodOperator OR_EMPTY =
      operator("OR_EMPTY", "orEmpty").acceptingNulls();

  /**
   * {@code (bag)}: the bag, or one tuple of nulls if it is null, which is how FLATTEN treats null.
   */
  public static final JavaMethodOperator OR_NULL_ROW =
      operator("OR_NULL_ROW", "orNullRow").acceptingNulls();

  /**
   * {@code (bytearray)}: the tuples that FLATTEN produces from the value, whatever its run-time
   * type.
   */
  public static final JavaMethodOperator ROWS_OF = operator("ROWS_OF", "rowsOf");

  /** {@code (bag)}: nested DISTINCT. */
  public static final JavaMethodOperator DISTINCT =
      JavaMethodOperator.of("BAG_DISTINCT", BagFunctions.class, "distinct");

  /**
   * {@code (dimension...)}: a tuple for each subset of the dimensions, with null for those omitted.
   */
  public static final JavaMethodOperator CUBE = operator("CUBE", "cube").acceptingNulls();

  /** {@code (dimension...)}: like {@link #CUBE}, for each prefix of the dimensions. */
  public static final JavaMethodOperator ROLLUP = operator("ROLLUP", "rollup").acceptingNulls();

  /** {@code (value)}: whether the value is in the set of constants bound to the operator. */
  public static final JavaMethodOperator AMONG = operator("AMONG", "among");

  private static final Bag NULL_ROW = Bag.of(List.of(new Tuple(new Object[1])));

  private InternalFunctions() {}

  private static JavaMethodOperator operator(String name, String method) {
    return JavaMethodOperator.of(name, InternalFunctions.class, method);
  }

  public static Tuple tuple(@Nullable Object... values) {
    return new Tuple(values);
  }

  public static Tuple concat(@Nullable Tuple... parts) {
    int width = 0;
    for (Tuple part : parts) {
      width += part == null ? 1 : part.size();
    }
    @Nullable Object[] fields = new Object[width];
    int next = 0;
    for (Tuple part : parts) {
      for (int i = 0; part != null && i < part.size(); i++) {
        fields[next + i] = part.get(i);
      }
      next += part == null ? 1 : part.size();
    }
    return new Tuple(fields);
  }

  public static Tuple tail(Tuple tuple, int from) {
    return new Tuple(tuple.fields().subList(Math.min(from, tuple.size()), tuple.size()).toArray());
  }

  public static @Nullable Object part(FunctionContext context, Object value, int position) {
    if (value instanceof Bag bag) {
      return ContainerOperators.map(context, bag, tuple -> Tuple.of(tuple.get(position)));
    } else if (value instanceof Tuple tuple) {
      return tuple.get(position);
    }
    throw BuiltinErrors.badValue(
        BuiltinErrors.show(value) + " is not a tuple or a bag",
        "declare the field's type in LOAD, or cast it: `((tuple(int, int))field).$0`");
  }

  public static boolean among(Set<?> constants, Object value) {
    return constants.contains(value);
  }

  public static Bag orEmpty(@Nullable Bag bag) {
    return bag == null ? Bag.EMPTY : bag;
  }

  public static Bag orNullRow(@Nullable Bag bag) {
    return bag == null ? NULL_ROW : bag;
  }

  public static Bag rowsOf(Object value) {
    Bag rows =
        value instanceof Bag bag
            ? bag
            : value instanceof Map<?, ?> map
                ? MapFunctions.entries(map)
                : BagFunctions.toBag(value);
    for (Tuple row : rows) {
      if (row.size() > 1) {
        throw BuiltinErrors.badValue(
            "this bytearray holds several fields, "
                + BuiltinErrors.show(row)
                + ", where the schema has one",
            "cast it before flattening: `FLATTEN((tuple())field)` or `FLATTEN((bag{})field)`");
      }
    }
    return rows;
  }

  public static Bag cube(@Nullable Object... dimensions) {
    List<Tuple> tuples = new ArrayList<>();
    for (int leftOut = 0; leftOut < 1 << dimensions.length; leftOut++) {
      @Nullable Object[] fields = new Object[dimensions.length];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = (leftOut >> (fields.length - 1 - i) & 1) == 0 ? dimensions[i] : null;
      }
      tuples.add(new Tuple(fields));
    }
    return Bag.of(tuples);
  }

  public static Bag rollup(@Nullable Object... dimensions) {
    List<Tuple> tuples = new ArrayList<>();
    for (int kept = dimensions.length; kept >= 0; kept--) {
      tuples.add(new Tuple(Arrays.copyOf(Arrays.copyOf(dimensions, kept), dimensions.length)));
    }
    return Bag.of(tuples);
  }
}
