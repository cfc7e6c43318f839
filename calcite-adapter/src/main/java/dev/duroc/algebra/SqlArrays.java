package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.value.Bag;
import dev.duroc.value.JsonObjectTuple;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The run-time representation of SQL arrays. An array of ROWs is a {@link Bag}, as in Pig. Any
 * other array is a {@link Tuple} whose fields are the elements, so that it can hold nulls and its
 * equality depends on element order.
 */
public final class SqlArrays {
  private SqlArrays() {}

  /** Whether this is a type that only SQL has: an array that is neither a bag nor an open tuple. */
  public static boolean isPlainArray(RelDataType type) {
    RelDataType element = type.getComponentType();
    return element != null
        && PhysicalType.of(type) == PhysicalType.TUPLE
        && element.getSqlTypeName() != SqlTypeName.ANY;
  }

  /**
   * The error for an array of arrays that a query builds. In PostgreSQL that is one array of
   * several dimensions, whose subscripts and functions work differently.
   */
  public static DurocException multidimensional() {
    return Diagnostic.unsupported("an array of more than one dimension")
        .fix("nest JSON arrays instead, with `JSONB_BUILD_ARRAY` or `JSONB_AGG`")
        .toException();
  }

  /** The elements. A bag holds no nulls, so a row with no fields stands for one there. */
  public static Iterable<? extends @Nullable Object> of(Object array) {
    if (!(array instanceof Bag bag)) {
      return ((Tuple) array).fields();
    }
    Iterable<@Nullable Object> elements =
        () ->
            new Iterator<@Nullable Object>() {
              private final Iterator<Tuple> rows = bag.iterator();

              @Override
              public boolean hasNext() {
                return rows.hasNext();
              }

              @Override
              public @Nullable Object next() {
                Tuple row = rows.next();
                return row.size() == 0 && !(row instanceof JsonObjectTuple) ? null : row;
              }
            };
    return elements;
  }

  public static long count(Object array) {
    return array instanceof Bag bag ? bag.size() : ((Tuple) array).size();
  }

  /**
   * Compares arrays as PostgreSQL does: by the first element that differs, with nulls last, and
   * then shorter first.
   */
  public static int compare(Tuple left, Tuple right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      Object one = left.get(i);
      Object other = right.get(i);
      int order =
          one == null || other == null
              ? Boolean.compare(one == null, other == null)
              : compareValues(one, other);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  /**
   * Compares any two values in SQL's order, which is that of {@link ValueComparator} except that
   * arrays compare element by element, and -0 equals 0.
   */
  public static int compareValues(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Tuple one && right instanceof Tuple other) {
      return compare(one, other);
    } else if (left instanceof Double one && right instanceof Double other) {
      return Double.compare(ZeroKeys.ofDouble(one), ZeroKeys.ofDouble(other));
    }
    return left instanceof String || left instanceof Integer || left instanceof Long
        ? ValueComparator.compare(left, right)
        : ValueComparator.compare(ZeroKeys.of(left), ZeroKeys.of(right));
  }

  /**
   * Creates an array of these elements with the given physical type. In a bag, a null element
   * becomes a tuple with no fields.
   */
  public static Object array(PhysicalType physicalType, List<? extends @Nullable Object> elements) {
    if (physicalType != PhysicalType.BAG) {
      return new Tuple(elements.toArray());
    }
    return Bag.of(elements.stream().map(row -> row == null ? Tuple.of() : (Tuple) row).toList());
  }
}
