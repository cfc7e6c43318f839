package dev.duroc.optimize;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.ZeroKeys;
import dev.duroc.optimize.subquery.SingleRowCheck;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import dev.duroc.sql.function.aggregate.RegressionAggregates;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.json.JsonAggregation;
import dev.duroc.sqltype.BinaryType;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * An aggregate function, such as AVG, expressed in terms of simpler aggregates whose partial
 * results can be merged. The same reduction is used for groups and for windows.
 *
 * @param value computes the function's result from the results of its parts
 */
record AggregateReduction(List<Part> parts, Function<List<RexNode>, RexNode> value) {
  private static final ImmutableSet<SqlKind> REDUCED =
      Sets.immutableEnumSet(
          SqlKind.AVG,
          SqlKind.SUM0,
          SqlKind.SINGLE_VALUE,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP);
  private static final ImmutableMap<ListAggregate, SqlAggFunction> BITWISE =
      ImmutableMap.of(
          ListAggregate.BIT_AND,
          SqlStdOperatorTable.BIT_AND,
          ListAggregate.BIT_OR,
          SqlStdOperatorTable.BIT_OR,
          ListAggregate.BIT_XOR,
          SqlStdOperatorTable.BIT_XOR);

  private static final JavaMethodOperator EXACTLY =
      JavaMethodOperator.of("EXACTLY", OptimizerFunctions.class, "toDecimal");
  private static final JavaMethodOperator FINITE =
      JavaMethodOperator.of("FINITE", OptimizerFunctions.class, "finiteOrZero");
  private static final JavaMethodOperator ZERO_OR_NAN =
      JavaMethodOperator.of("ZERO_OR_NAN", OptimizerFunctions.class, "zeroOrNan");
  private static final JavaMethodOperator JOINED_BYTES =
      JavaMethodOperator.of("JOINED_BYTES", OptimizerFunctions.class, "joinedBytes");
  private static final JavaMethodOperator PRODUCT =
      JavaMethodOperator.of("PRODUCT", OptimizerFunctions.class, "product");
  private static final JavaMethodOperator SPREAD =
      JavaMethodOperator.of("SPREAD", OptimizerFunctions.class, "variance");
  private static final JavaMethodOperator REGRESSION =
      JavaMethodOperator.of("REGRESSION", RegressionAggregates.class, "of");

  /**
   * An aggregate that the engine runs directly. It aggregates its first argument over the rows in
   * which no argument is null; with {@code distinct}, once per distinct combination of all the
   * arguments.
   */
  record Part(SqlAggFunction function, List<RexNode> arguments, boolean distinct) {}

  /**
   * An aggregate call to be reduced.
   *
   * @param order the sort order of WITHIN GROUP
   */
  record Call(
      SqlAggFunction function,
      List<RexNode> arguments,
      boolean distinct,
      List<RexNode> keys,
      List<RelFieldCollation> order,
      RelDataType type,
      RexBuilder rex) {
    AggregateReduction reduce() {
      if (function instanceof ReducibleAggregate named) {
        return named.definition() instanceof ListAggregate list
            ? reduceList(list)
            : reduceRegression((RegressionAggregates) named.definition());
      }
      RexNode value = arguments.get(0);
      return switch (function.getKind()) {
        case SUM0 ->
            new AggregateReduction(
                List.of(sum(value)),
                parts ->
                    rex.makeCall(
                        type,
                        SqlStdOperatorTable.COALESCE,
                        List.of(parts.get(0), rex.makeZeroLiteral(type))));
        case AVG ->
            new AggregateReduction(
                List.of(sum(widenReal(value)), count()),
                // PostgreSQL starts this sum from 0, so it is never -0.
                parts ->
                    rex.makeCall(
                        type,
                        SqlStdOperatorTable.DIVIDE,
                        List.of(ZeroKeys.key(parts.get(0), rex), parts.get(1))));
        case SINGLE_VALUE ->
            new AggregateReduction(
                List.of(
                    new Part(SqlStdOperatorTable.ANY_VALUE, arguments, false),
                    new Part(SqlStdOperatorTable.COUNT, List.of(), false)),
                parts -> SingleRowCheck.ONLY_VALUE.call(rex, type, parts));
        default ->
            SqlTypeUtil.isApproximateNumeric(value.getType())
                ? reduceFloatingVariance(widenReal(value))
                : reduceVariance(toDecimal(value), function.getKind());
      };
    }

    private AggregateReduction reduceList(ListAggregate list) {
      SqlAggFunction bitwise = BITWISE.get(list);
      if (bitwise != null) {
        return new AggregateReduction(
            List.of(new Part(bitwise, arguments, distinct)), Iterables::getOnlyElement);
      }
      OrderedAggregate orderedAggregate =
          new OrderedAggregate(
              list,
              distinct,
              order.stream().map(OrderedAggregate.Direction::of).collect(toImmutableList()),
              PhysicalType.of(type));
      Part bag =
          new Part(
              OrderedAggregate.CONCATENATE_BAGS,
              List.of(OrderedAggregate.entryOf(RelNodes.concat(arguments, keys), rex)),
              false);
      if (list.returnsJson()) {
        RelDataTypeFactory types = rex.getTypeFactory();
        RelDataType rows = types.createTypeWithNullability(OptimizerFunctions.bagType(types), true);
        return new AggregateReduction(
            List.of(bag),
            parts ->
                JsonAggregation.resultOf(
                    orderedAggregate.resultOf(parts.get(0), rows, rex),
                    RexUtil.types(arguments),
                    type,
                    rex));
      }
      if (list == ListAggregate.STRING_AGG && BinaryType.BYTEA.matches(type)) {
        return new AggregateReduction(
            List.of(bag),
            parts ->
                JOINED_BYTES.call(
                    rex, type, List.of(orderedAggregate.resultOf(parts.get(0), type, rex))));
      }
      return new AggregateReduction(
          List.of(bag), parts -> orderedAggregate.resultOf(parts.get(0), type, rex));
    }

    private AggregateReduction reduceVariance(RexNode x, SqlKind kind) {
      JavaMethodOperator spread =
          SPREAD.binding(
              SqlTypeUtil.isDecimal(type),
              kind == SqlKind.VAR_SAMP || kind == SqlKind.STDDEV_SAMP,
              kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP);
      return new AggregateReduction(
          List.of(count(), sum(x), sum(product(x, x))), parts -> spread.call(rex, type, parts));
    }

    /**
     * No decimal holds NaN or an infinity, so a further sum makes the result NaN if there is one.
     */
    private AggregateReduction reduceFloatingVariance(RexNode x) {
      AggregateReduction finite =
          reduceVariance(toDecimal(FINITE.call(rex, x.getType(), List.of(x))), function.getKind());
      int count = finite.parts().size();
      return new AggregateReduction(
          RelNodes.concat(
              finite.parts(), List.of(sum(ZERO_OR_NAN.call(rex, x.getType(), List.of(x))))),
          parts ->
              rex.makeCall(
                  type,
                  SqlStdOperatorTable.PLUS,
                  List.of(finite.value().apply(parts.subList(0, count)), parts.get(count))));
    }

    private AggregateReduction reduceRegression(RegressionAggregates statistic) {
      RexNode y = toDecimal(arguments.get(0));
      RexNode x = toDecimal(arguments.get(1));
      return new AggregateReduction(
          List.of(
              count(), sum(y), sum(x), sum(product(y, y)), sum(product(x, x)), sum(product(x, y))),
          parts -> REGRESSION.binding(statistic).call(rex, type, parts));
    }

    /** The sum of REALs is a REAL, but their average is computed in double precision. */
    private RexNode widenReal(RexNode number) {
      return number.getType().getSqlTypeName() == SqlTypeName.REAL
          ? SqlCasts.implicit(rex, SqlParserPos.ZERO, number, type)
          : number;
    }

    private RexNode toDecimal(RexNode number) {
      RelDataTypeFactory types = rex.getTypeFactory();
      return EXACTLY.call(
          rex,
          types.createTypeWithNullability(DurocTypeSystem.unconstrainedDecimal(types), true),
          List.of(number));
    }

    private RexNode product(RexNode one, RexNode other) {
      return PRODUCT.call(rex, one.getType(), List.of(one, other));
    }

    /** Sums an expression over the rows that the call aggregates. */
    private Part sum(RexNode term) {
      boolean alone = arguments.size() == 1 && (!distinct || term.equals(arguments.get(0)));
      return new Part(
          SqlStdOperatorTable.SUM,
          alone ? List.of(term) : RelNodes.concat(List.of(term), arguments),
          distinct);
    }

    private Part count() {
      return new Part(SqlStdOperatorTable.COUNT, arguments, distinct);
    }
  }

  static boolean appliesTo(SqlAggFunction function) {
    return function instanceof ReducibleAggregate || REDUCED.contains(function.getKind());
  }
}
