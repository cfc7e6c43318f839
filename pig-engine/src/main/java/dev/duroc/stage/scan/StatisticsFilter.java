package dev.duroc.stage.scan;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RexTrees;
import dev.duroc.format.columnar.ColumnStatistics;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.value.Bytes;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Decides from a block's statistics whether any of its rows could satisfy some predicates. */
final class StatisticsFilter {
  private final FileScan scan;
  private final List<RexNode> predicates;
  private final ExecutionContext context;
  private final Map<RexNode, Optional<Object>> constants = new HashMap<>();

  StatisticsFilter(FileScan scan, List<RexNode> predicates, ExecutionContext context) {
    this.scan = scan;
    this.context = context;
    this.predicates = predicates;
  }

  boolean mayMatch(IntFunction<ColumnStatistics> fields) {
    return predicates.stream().allMatch(predicate -> mayBeTrue(predicate, fields));
  }

  private boolean mayBeTrue(RexNode predicate, IntFunction<ColumnStatistics> fields) {
    if (!(predicate instanceof RexCall call) || call.getOperands().isEmpty()) {
      return true;
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case AND -> operands.stream().allMatch(operand -> mayBeTrue(operand, fields));
      case OR -> operands.stream().anyMatch(operand -> mayBeTrue(operand, fields));
      case IS_TRUE -> mayBeTrue(operands.get(0), fields);
      case IS_NULL -> statisticsOf(operands.get(0), fields).mayHaveNulls();
      case IS_NOT_NULL -> statisticsOf(operands.get(0), fields).mayHaveValues();
      case EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          mayCompare(operands.get(0), call.getKind(), operands.get(1), fields)
              && mayCompare(operands.get(1), call.getKind().reverse(), operands.get(0), fields);
      default -> true;
    };
  }

  private boolean mayCompare(
      RexNode column, SqlKind comparison, RexNode other, IntFunction<ColumnStatistics> fields) {
    ColumnStatistics statistics = statisticsOf(column, fields);
    Object min = statistics.min();
    Object max = statistics.max();
    if (min == null || max == null || !isComparable(column.getType(), other.getType())) {
      return statistics.mayHaveValues();
    }
    Object value = constants.computeIfAbsent(other, this::evaluate).orElse(null);
    if (value == null || isNaN(value) || isNaN(min)) {
      return true;
    }
    // NaN is above all numbers, and statistics leave it out.
    int aboveMax = SqlTypeUtil.isApproximateNumeric(column.getType()) ? -1 : compare(value, max);
    int aboveMin = compare(value, min);
    return switch (comparison) {
      case EQUALS -> aboveMin >= 0 && aboveMax <= 0;
      case LESS_THAN -> aboveMin > 0;
      case LESS_THAN_OR_EQUAL -> aboveMin >= 0;
      case GREATER_THAN -> aboveMax < 0;
      default -> aboveMax <= 0;
    };
  }

  /** The statistics of a field, also under a cast that changes no value. */
  private static ColumnStatistics statisticsOf(
      RexNode value, IntFunction<ColumnStatistics> fields) {
    RexNode plain = SqlCasts.withoutWidening(value);
    if (plain instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
      RexNode operand = cast.getOperands().get(0);
      if (SqlTypeUtil.isIntType(operand.getType())
          && (SqlTypeUtil.isIntType(cast.getType()) || SqlTypeUtil.isDecimal(cast.getType()))) {
        return statisticsOf(operand, fields);
      } else if (SqlTypeUtil.isDate(operand.getType())
          && cast.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP) {
        ColumnStatistics days = statisticsOf(operand, fields);
        return new ColumnStatistics(
            midnight(days.min()), midnight(days.max()), days.mayHaveNulls(), days.mayHaveValues());
      }
    }
    return plain instanceof RexInputRef field
        ? fields.apply(field.getIndex())
        : ColumnStatistics.UNKNOWN;
  }

  private static @Nullable Object midnight(@Nullable Object day) {
    return day instanceof Number number && Timestamps.isTimestampInRange(number.longValue())
        ? (Object) Timestamps.ofDate(number.intValue())
        : null;
  }

  private static boolean isComparable(RelDataType left, RelDataType right) {
    return (SqlTypeUtil.isExactNumeric(left) && SqlTypeUtil.isExactNumeric(right))
        || (SqlTypeUtil.isCharacter(left) && SqlTypeUtil.isCharacter(right))
        || (left.getSqlTypeName() == right.getSqlTypeName()
            && (SqlTypeUtil.isApproximateNumeric(left) || SqlTypeUtil.isDatetime(left)));
  }

  private Optional<Object> evaluate(RexNode expression) {
    return Optional.ofNullable(SqlCasts.constant(expression))
        .or(
            () ->
                RexTrees.contains(expression, RexInputRef.class::isInstance)
                    ? Optional.empty()
                    : new ScanExpression(expression, scan, List.of(), context).valueOf(List.of()));
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return Bytes.of(text).compareTo(Bytes.of((String) right));
    } else if (left instanceof Double || left instanceof Float) {
      // Adding zero makes the two zeros equal.
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
  }
}
