package dev.duroc.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/** The total order of all values: null first, NaN above every number, strings by code point. */
public final class ValueComparator {
  private ValueComparator() {}

  public static int compare(@Nullable Object left, @Nullable Object right) {
    RuntimeType leftType = RuntimeType.of(left);
    RuntimeType rightType = RuntimeType.of(right);
    if (left == null || right == null || leftType != rightType) {
      return leftType.compareTo(rightType);
    }
    return switch (leftType) {
      case NULL -> 0;
      case BOOLEAN -> ((Boolean) left).compareTo((Boolean) right);
      case INT -> ((Integer) left).compareTo((Integer) right);
      case LONG -> ((Long) left).compareTo((Long) right);
      case FLOAT -> ((Float) left).compareTo((Float) right);
      case DOUBLE -> ((Double) left).compareTo((Double) right);
      case DATETIME -> ((DateTime) left).compareTo((DateTime) right);
      case BYTES -> ((Bytes) left).compareTo((Bytes) right);
      case TEXT -> compareText((String) left, (String) right);
      case BIG_INTEGER -> ((BigInteger) left).compareTo((BigInteger) right);
      case BIG_DECIMAL -> ((BigDecimal) left).compareTo((BigDecimal) right);
      case INTERVAL -> ((Interval) left).compareLength((Interval) right);
      case JSON -> compareText(left.toString(), right.toString());
      case JSONB -> compare(((Jsonb) left).sortKey(), ((Jsonb) right).sortKey());
      case MAP, TUPLE, BAG -> compareParts(parts(left), parts(right));
    };
  }

  /** Compares by code point, which is also the order of the UTF-8 bytes. */
  public static int compareText(String left, String right) {
    int common = Math.min(left.length(), right.length());
    for (int i = 0; i < common; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** A hash code that is the same for values that compare as equal. */
  public static int hash(@Nullable Object value) {
    if (value == null) {
      return 0;
    }
    return switch (RuntimeType.of(value)) {
      case DATETIME -> Long.hashCode(((DateTime) value).getMillis());
      case INTERVAL ->
          Long.hashCode(31 * ((Interval) value).wholeDays() + ((Interval) value).microsOfDay());
      case BIG_DECIMAL -> ((BigDecimal) value).stripTrailingZeros().hashCode();
      case JSONB -> hash(((Jsonb) value).sortKey());
      case MAP, TUPLE, BAG -> {
        int hash = 1;
        for (Object part : parts(value)) {
          hash = 31 * hash + hash(part);
        }
        yield hash;
      }
      default -> value.hashCode();
    };
  }

  /**
   * Returns the parts by which a tuple, a bag or a map is compared: first by their number, then one
   * by one. The equality of bags and maps ignores order, so their parts are sorted.
   */
  public static List<@Nullable Object> parts(Object container) {
    if (container instanceof Tuple tuple) {
      return tuple.fields();
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (container instanceof Bag bag) {
      bag.forEach(parts::add);
    } else {
      ((Map<?, ?>) container).forEach((key, value) -> parts.add(Tuple.of(key, value)));
    }
    parts.sort(ValueComparator::compare);
    return parts;
  }

  private static int compareParts(List<@Nullable Object> left, List<@Nullable Object> right) {
    int order = Integer.compare(left.size(), right.size());
    for (int i = 0; order == 0 && i < left.size(); i++) {
      order = compare(left.get(i), right.get(i));
    }
    return order;
  }
}
