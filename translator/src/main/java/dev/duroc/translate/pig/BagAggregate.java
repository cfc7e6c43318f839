package dev.duroc.translate.pig;

import dev.duroc.builtin.type.PigType;
import dev.duroc.sql.function.aggregate.ListAggregate;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.jspecify.annotations.Nullable;

/**
 * A SQL aggregate as Pig computes it: by calls on a group's bag, which nested statements may first
 * filter, make distinct and sort.
 *
 * @param calls the Pig aggregates that it is computed from; a variance has several
 * @param filter the position of the field that holds its FILTER clause, once there is one
 * @param order the order of its values, if it makes a list of them
 * @param ofBooleans whether it aggregates booleans as 0 and 1
 */
record BagAggregate(
    String name,
    AggregateCall sqlCall,
    List<Call> calls,
    @Nullable Integer filter,
    @Nullable SortKeyTranslator order,
    boolean ofBooleans) {
  static final String COUNTS_ROWS =
      "COUNT_STAR counts every row, as COUNT(*) does. Pig's COUNT skips NULL.";

  /**
   * A call of a Pig aggregate, on the argument at a position or, if that is null, on whole rows.
   */
  record Call(String function, @Nullable Integer argument) {}

  BagAggregate withFilter(int position) {
    return new BagAggregate(name, sqlCall, calls, position, order, ofBooleans);
  }

  /** The result type of a Pig aggregate. */
  static PigType resultType(String function, PigType argument) {
    return switch (function) {
      case "COUNT" -> PigType.LONG;
      case "SUM" ->
          argument.equals(PigType.INT)
              ? PigType.LONG
              : argument.equals(PigType.FLOAT) ? PigType.DOUBLE : argument;
      case "AVG" -> argument.equals(PigType.BIGDECIMAL) ? argument : PigType.DOUBLE;
      default -> argument;
    };
  }

  static boolean isArray(AggregateCall call) {
    return !skipsNulls(call) || call.getAggregation().equals(ListAggregate.COLLECT_LIST.operator());
  }

  static boolean skipsNulls(AggregateCall call) {
    return !call.getAggregation().equals(ListAggregate.ARRAY_AGG.operator());
  }
}
