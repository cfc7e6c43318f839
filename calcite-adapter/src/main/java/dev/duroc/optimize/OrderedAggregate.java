package dev.duroc.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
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
 * A {@link ListAggregate} as a bag of each group's arguments and sort keys, which is worked on at
 * the end.
 *
 * @param order which way each sort key goes; the keys follow the arguments in each tuple
 * @param held how the result is held
 */
public record OrderedAggregate(
    ListAggregate function, boolean distinct, ImmutableList<Direction> order, PhysicalType held)
    implements Serializable {
  /** Makes one bag of the bags in a group. */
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

  /** Which way one sort key goes. */
  public record Direction(boolean descending, boolean nullsFirst) implements Serializable {
    static Direction of(RelFieldCollation key) {
      return new Direction(
          key.direction.isDescending(), key.nullDirection == RelFieldCollation.NullDirection.FIRST);
    }

    int compare(@Nullable Object left, @Nullable Object right) {
      boolean reversed = (left == null || right == null) ? !nullsFirst : descending;
      return reversed ? SqlArrays.order(right, left) : SqlArrays.order(left, right);
    }
  }

  /** What one row adds to its group's bag. */
  static RexNode entryOf(List<RexNode> argumentsAndKeys, RexBuilder rex) {
    return ENTRY.call(rex, OptimizerFunctions.bagType(rex.getTypeFactory()), argumentsAndKeys);
  }

  RexNode resultOf(RexNode bag, RelDataType type, RexBuilder rex) {
    return FINISH.binding(this).call(rex, type, List.of(bag));
  }

  public static Bag entry(@Nullable Object... fields) {
    return Bag.of(List.of(new Tuple(fields)));
  }

  public static @Nullable Object finish(OrderedAggregate orderedAggregate, Bag entries) {
    List<Tuple> rows =
        Lists.newArrayList(orderedAggregate.distinct ? Sets.newLinkedHashSet(entries) : entries);
    if (!orderedAggregate.order.isEmpty()) {
      rows.sort(orderedAggregate::compare);
    } else if (orderedAggregate.distinct || orderedAggregate.function.sortsValues()) {
      // With DISTINCT and no ORDER BY, PostgreSQL leaves the values sorted.
      rows.sort((left, right) -> new Direction(false, false).compare(left.get(0), right.get(0)));
    }
    return orderedAggregate.function.apply(rows, orderedAggregate.held);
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
