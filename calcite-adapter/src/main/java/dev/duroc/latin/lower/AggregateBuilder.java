package dev.duroc.latin.lower;

import dev.duroc.algebra.PigAggregates;
import dev.duroc.builtin.type.PigType;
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

/** Builds one Aggregate, collecting its calls and the input columns that they read. */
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

  /** Counts the non-null values, or all rows if {@code value} is null. */
  RexNode count(@Nullable RexNode value, boolean distinct, @Nullable RexNode filter) {
    return add(
        SqlStdOperatorTable.COUNT,
        input.getCluster().getTypeFactory().createSqlType(SqlTypeName.BIGINT),
        value,
        distinct,
        filter);
  }

  /** Sums ints, longs or doubles, without failing on overflow. */
  RexNode uncheckedSum(RexNode value, PigType total, boolean distinct, @Nullable RexNode filter) {
    return add(
        PigAggregates.UNCHECKED_SUM,
        new PigRelTypes(input.getCluster().getTypeFactory()).of(total),
        value,
        distinct,
        filter);
  }

  /** Adds an aggregate whose result has the type of its argument, and is null for empty input. */
  RexNode call(SqlAggFunction function, RexNode value, boolean distinct, @Nullable RexNode filter) {
    boolean nullable = value.getType().isNullable() || filter != null || keyCount == 0;
    return add(
        function,
        input.getCluster().getTypeFactory().createTypeWithNullability(value.getType(), nullable),
        value,
        distinct,
        filter);
  }

  /** Adds a call, unless an identical one exists, and returns a reference to its result. */
  private RexNode add(
      SqlAggFunction function,
      RelDataType type,
      @Nullable RexNode value,
      boolean distinct,
      @Nullable RexNode filter) {
    List<Integer> arguments = value == null ? List.of() : List.of(indexOrAdd(columns, value));
    int condition = filter == null ? -1 : indexOrAdd(columns, filter);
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
    return new RexInputRef(keyCount + indexOrAdd(calls, call), type);
  }

  /** Builds the Aggregate, whose columns are the keys and then the result of each call. */
  RelNode build() {
    return LogicalAggregate.create(
        LoweredRelation.project(input, columns, null),
        List.of(),
        ImmutableBitSet.range(keyCount),
        null,
        calls);
  }

  /** Returns the index of an element in a list, appending the element if it is absent. */
  static <T> int indexOrAdd(List<T> list, T element) {
    if (!list.contains(element)) {
      list.add(element);
    }
    return list.indexOf(element);
  }
}
