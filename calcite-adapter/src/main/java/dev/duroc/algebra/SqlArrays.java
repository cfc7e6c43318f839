package dev.duroc.algebra;

import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The elements of SQL's arrays. An array of ROWs is a {@link Bag}, as in Pig. Any other is a {@link
 * Tuple} whose fields are the elements, so that it may hold nulls and equals only an array in the
 * same order.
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

  public static Iterable<? extends @Nullable Object> of(Object array) {
    return array instanceof Bag bag ? bag : ((Tuple) array).fields();
  }

  public static long count(Object array) {
    return array instanceof Bag bag ? bag.size() : ((Tuple) array).size();
  }

  /**
   * PostgreSQL's order: by the first element that differs, with null last, and else shorter first.
   */
  public static int compare(Tuple left, Tuple right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      Object one = left.get(i);
      Object other = right.get(i);
      int order =
          one instanceof Tuple inner && other instanceof Tuple otherInner
              ? compare(inner, otherInner)
              : one == null || other == null
                  ? Boolean.compare(one == null, other == null)
                  : ValueComparator.compare(one, other);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  /**
   * SQL's order of any two values: that of {@link ValueComparator}, but arrays go by their
   * elements.
   */
  public static int order(@Nullable Object left, @Nullable Object right) {
    return left instanceof Tuple one && right instanceof Tuple other
        ? compare(one, other)
        : ValueComparator.compare(left, right);
  }

  /** An array of these elements, held as given. A bag has a tuple of nulls for a null. */
  public static Object array(PhysicalType held, List<? extends @Nullable Object> elements) {
    if (held != PhysicalType.BAG) {
      return new Tuple(elements.toArray());
    }
    return Bag.of(elements.stream().map(row -> row == null ? Tuple.of() : (Tuple) row).toList());
  }
}
