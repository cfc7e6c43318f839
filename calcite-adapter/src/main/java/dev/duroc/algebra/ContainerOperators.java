package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.BitSet;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Operators on tuples and bags that read only some of their fields. The engine tracks field usage
 * through these operators, field access and ROW, so that an unused field is never parsed.
 */
public final class ContainerOperators {
  /** {@code (tuple, position)}: a field of an open tuple. The position is a literal. */
  public static final JavaMethodOperator FIELD_AT =
      JavaMethodOperator.of("FIELD_AT", ContainerOperators.class, "fieldAt");

  /** {@code (bag)}: the number of tuples in the bag. */
  public static final JavaMethodOperator SIZE =
      JavaMethodOperator.of("BAG_SIZE", ContainerOperators.class, "size");

  /** {@code (bag, lambda)}: a bag of the lambda's result for each tuple. */
  public static final JavaMethodOperator MAP =
      JavaMethodOperator.of("BAG_MAP", ContainerOperators.class, "map");

  /** {@code (bag, lambda)}: the concatenation of the bags that the lambda returns. */
  public static final JavaMethodOperator FLAT_MAP =
      JavaMethodOperator.of("BAG_FLAT_MAP", ContainerOperators.class, "flatMap");

  /** {@code (bag, lambda)}: the tuples for which the lambda is true. */
  public static final JavaMethodOperator FILTER =
      JavaMethodOperator.of("BAG_FILTER", ContainerOperators.class, "filter");

  /** {@code (bag, count)}: the first {@code count} tuples. */
  public static final JavaMethodOperator LIMIT =
      JavaMethodOperator.of("BAG_LIMIT", ContainerOperators.class, "limit");

  /**
   * {@code (bag, lambda)}: the tuples, stably sorted by the key tuple that the lambda returns. The
   * bound constant is a {@link BitSet} of the descending keys.
   */
  public static final JavaMethodOperator SORT =
      JavaMethodOperator.of("BAG_SORT", ContainerOperators.class, "sort");

  private ContainerOperators() {}

  public static @Nullable Object fieldAt(Tuple tuple, int position) {
    return tuple.get(position);
  }

  public static long size(Bag bag) {
    return bag.size();
  }

  public static Bag map(FunctionContext context, Bag bag, TupleFunction function) {
    Bag.Builder result = context.newBag();
    for (Tuple tuple : bag) {
      result.add((Tuple) requireNonNull(function.apply(tuple)));
    }
    return result.build();
  }

  public static Bag flatMap(FunctionContext context, Bag bag, TupleFunction function) {
    Bag.Builder result = context.newBag();
    for (Tuple tuple : bag) {
      if (function.apply(tuple) instanceof Bag produced) {
        produced.forEach(result::add);
      }
    }
    return result.build();
  }

  public static Bag filter(FunctionContext context, Bag bag, TupleFunction condition) {
    Bag.Builder result = context.newBag();
    for (Tuple tuple : bag) {
      if (Boolean.TRUE.equals(condition.apply(tuple))) {
        result.add(tuple);
      }
    }
    return result.build();
  }

  public static Bag limit(FunctionContext context, Bag bag, long count) {
    Bag.Builder result = context.newBag();
    Iterator<Tuple> tuples = bag.iterator();
    for (long taken = 0; taken < count && tuples.hasNext(); taken++) {
      result.add(tuples.next());
    }
    return result.build();
  }

  public static Bag sort(
      FunctionContext context, BitSet descending, Bag bag, TupleFunction keysOf) {
    BagSorter sorter =
        new BagSorter(context, (left, right) -> compareKeys(left, right, descending));
    for (Tuple tuple : bag) {
      sorter.add((Tuple) requireNonNull(keysOf.apply(tuple)), tuple);
    }
    Bag.Builder result = context.newBag();
    sorter.sorted().forEachRemaining(result::add);
    return result.build();
  }

  private static int compareKeys(Tuple left, Tuple right, BitSet descending) {
    for (int i = 0; i < left.size(); i++) {
      int order = ValueComparator.compare(left.get(i), right.get(i));
      if (order != 0) {
        return descending.get(i) ? -order : order;
      }
    }
    return 0;
  }
}
