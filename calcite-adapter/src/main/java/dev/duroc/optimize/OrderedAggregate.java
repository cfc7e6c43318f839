package dev.duroc.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.duroc.algebra.BagSorter;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a {@link ListAggregate} by collecting each group's arguments and sort keys in a bag,
 * which is processed at the end.
 *
 * @param order the direction of each sort key; the keys follow the arguments in each tuple
 * @param resultType the physical type of the result
 */
public record OrderedAggregate(
    ListAggregate function,
    boolean distinct,
    ImmutableList<Direction> order,
    PhysicalType resultType)
    implements Serializable {
  /** The aggregate that concatenates the bags of a group. */
  public static final SqlAggFunction CONCATENATE_BAGS =
      new SqlAggFunction(
          "CONCATENATE_BAGS",
          null,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.ARG0_FORCE_NULLABLE,
          null,
          OperandTypes.ANY,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN) {};

  private static final JavaMethodOperator ENTRY =
      JavaMethodOperator.of("ENTRY", OrderedAggregate.class, "entry").acceptingNulls();
  private static final JavaMethodOperator FINISH =
      JavaMethodOperator.of("FINISH", OrderedAggregate.class, "finish");

  /** The direction and null ordering of one sort key. */
  public record Direction(boolean descending, boolean nullsFirst) implements Serializable {
    static Direction of(RelFieldCollation key) {
      return new Direction(
          key.direction.isDescending(), key.nullDirection == RelFieldCollation.NullDirection.FIRST);
    }

    public int compare(@Nullable Object left, @Nullable Object right) {
      boolean reversed = (left == null || right == null) ? !nullsFirst : descending;
      return reversed ? SqlArrays.compareValues(right, left) : SqlArrays.compareValues(left, right);
    }
  }

  public static boolean collectsBags(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .anyMatch(call -> call.getAggregation().equals(CONCATENATE_BAGS));
  }

  /** The expression for the entry that one row adds to its group's bag. */
  static RexNode entryOf(List<RexNode> argumentsAndKeys, RexBuilder rex) {
    return ENTRY.call(rex, OptimizerFunctions.bagType(rex.getTypeFactory()), argumentsAndKeys);
  }

  RexNode resultOf(RexNode bag, RelDataType type, RexBuilder rex) {
    return FINISH.binding(this).call(rex, type, List.of(bag));
  }

  public static Bag entry(@Nullable Object... fields) {
    return Bag.of(List.of(new Tuple(fields)));
  }

  public static @Nullable Object finish(
      OrderedAggregate aggregate, FunctionContext context, Bag entries) {
    return entries instanceof FrameBag frame
        ? frame.resultOf(aggregate, () -> aggregate.apply(frame, context))
        : aggregate.apply(entries, context);
  }

  private @Nullable Object apply(Bag entries, FunctionContext context) {
    Iterable<Tuple> rows = Iterables.filter(entries, function::includes);
    // With DISTINCT and no ORDER BY, PostgreSQL leaves the values sorted.
    boolean byValue = distinct || function.sortsValues();
    if (order.isEmpty() && !byValue) {
      return function.apply(Bag.lazily(rows), resultType);
    }
    Comparator<Tuple> byKeys = this::compare;
    BagSorter sorter =
        new BagSorter(context, byValue ? byKeys.thenComparing(SqlArrays::compare) : byKeys);
    rows.forEach(row -> sorter.add(row, row));
    return function.apply(
        distinct ? Bag.lazily(() -> withoutRepeats(sorter.sorted())) : sorter.toBag(), resultType);
  }

  private static Iterator<Tuple> withoutRepeats(Iterator<Tuple> sorted) {
    AtomicReference<@Nullable Tuple> previous = new AtomicReference<>();
    return Iterators.filter(
        sorted, row -> SqlArrays.compareValues(row, previous.getAndSet(row)) != 0);
  }

  private int compare(Tuple left, Tuple right) {
    int result = 0;
    for (int key = 0; result == 0 && key < order.size(); key++) {
      int field = left.size() - order.size() + key;
      result = order.get(key).compare(left.get(field), right.get(field));
    }
    return result;
  }
}
