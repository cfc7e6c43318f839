package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.algebra.PigAggregates;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Collects the calls of one Aggregate, and the columns that they read. */
final class AggregateBuilder {
  private final RelNode input;
  private final int keyCount;
  private final List<RexNode> columns;
  private final List<AggregateCall> calls = new ArrayList<>();

  AggregateBuilder(RelNode input, List<RexNode> keys) {
    this.input = input;
    this.keyCount = keys.size();
    this.columns = new ArrayList<>(keys);
  }

  /** Counts the values that are not null, or with no {@code value} the rows. */
  RexNode count(@Nullable RexNode value, boolean distinct, @Nullable RexNode filter) {
    return add(
        SqlStdOperatorTable.COUNT,
        input.getCluster().getTypeFactory().createSqlType(SqlTypeName.BIGINT),
        value,
        distinct,
        filter);
  }

  /** The sum of ints or longs, which wraps round. */
  RexNode wrappingSum(RexNode value, boolean distinct, @Nullable RexNode filter) {
    return add(
        PigAggregates.WRAPPING_SUM,
        new PigRelTypes(input.getCluster().getTypeFactory()).of(LONG),
        value,
        distinct,
        filter);
  }

  /** Calls a function whose result has the type of its argument, and is null over no rows. */
  RexNode call(SqlAggFunction function, RexNode value, boolean distinct, @Nullable RexNode filter) {
    boolean nullable = value.getType().isNullable() || filter != null || keyCount == 0;
    return add(
        function,
        input.getCluster().getTypeFactory().createTypeWithNullability(value.getType(), nullable),
        value,
        distinct,
        filter);
  }

  /** Adds a call, unless there is one like it, and returns the reference to its result. */
  private RexNode add(
      SqlAggFunction function,
      RelDataType type,
      @Nullable RexNode value,
      boolean distinct,
      @Nullable RexNode filter) {
    List<Integer> arguments = value == null ? List.of() : List.of(positionIn(columns, value));
    int condition = filter == null ? -1 : positionIn(columns, filter);
    AggregateCall call =
        AggregateCall.create(
            function,
            distinct,
            false,
            false,
            List.of(),
            arguments,
            condition,
            null,
            RelCollations.EMPTY,
            type,
            null);
    return new RexInputRef(keyCount + positionIn(calls, call), type);
  }

  /** The plan with the keys first, and then the result of each call. */
  RelNode build() {
    return LogicalAggregate.create(
        LoweredRelation.project(input, columns, null),
        List.of(),
        ImmutableBitSet.range(keyCount),
        null,
        calls);
  }

  /** Where a list has an element, which is added if it is new. */
  static <T> int positionIn(List<T> list, T element) {
    if (!list.contains(element)) {
      list.add(element);
    }
    return list.indexOf(element);
  }
}
