package dev.duroc.stage.scan;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.FileScan;
import dev.duroc.format.columnar.ColumnStatistics;
import dev.duroc.row.IntegerKeySet;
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
      default ->
          JoinKeyPredicate.of(call)
              .map(keys -> mayJoin(keys.keys(), fields.apply(keys.field())))
              .orElse(true);
    };
  }

  private static boolean mayJoin(IntegerKeySet keys, ColumnStatistics statistics) {
    return (statistics.min() instanceof Number min && statistics.max() instanceof Number max)
        ? keys.mayOverlap(min.longValue(), max.longValue())
        : statistics.mayHaveValues();
  }

  private boolean mayCompare(
      RexNode column, SqlKind comparison, RexNode other, IntFunction<ColumnStatistics> fields) {
    ColumnStatistics statistics = statisticsOf(column, fields);
    Object min = statistics.min();
    Object max = statistics.max();
    if (min == null || max == null || !isComparable(column.getType(), other.getType())) {
      return statistics.mayHaveValues();
    }
    Object value =
        constants
            .computeIfAbsent(other, unused -> ScanExpression.constant(other, scan, context))
            .orElse(null);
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
    RexNode operand = operandOfWidening(value).orElse(null);
    if (operand == null) {
      return value instanceof RexInputRef field
          ? fields.apply(field.getIndex())
          : ColumnStatistics.UNKNOWN;
    }
    ColumnStatistics inner = statisticsOf(operand, fields);
    return SqlTypeUtil.isDate(operand.getType()) && !SqlTypeUtil.isDate(value.getType())
        ? new ColumnStatistics(
            midnight(inner.min()),
            midnight(inner.max()),
            inner.mayHaveNulls(),
            inner.mayHaveValues())
        : inner;
  }

  /** The operand of a cast that changes no value, or that turns a date into its midnight. */
  static Optional<RexNode> operandOfWidening(RexNode value) {
    if (!(value instanceof RexCall cast && cast.isA(SqlKind.CAST))) {
      return Optional.empty();
    }
    RexNode operand = cast.getOperands().get(0);
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    boolean widens =
        SqlTypeUtil.isIntType(from)
            ? SqlTypeUtil.isExactNumeric(to)
                && (DurocTypeSystem.isUnconstrained(to)
                    || to.getPrecision() - to.getScale() >= from.getPrecision())
            : SqlTypeUtil.isDate(from) && to.getSqlTypeName() == SqlTypeName.TIMESTAMP;
    return widens || SqlCasts.withoutWidening(cast).equals(operand)
        ? Optional.of(operand)
        : Optional.empty();
  }

  private static @Nullable Object midnight(@Nullable Object day) {
    return day instanceof Number number && Timestamps.isTimestampInRange(number.longValue())
        ? (Object) Timestamps.ofDate(number.intValue())
        : null;
  }

  static boolean isComparable(RelDataType left, RelDataType right) {
    return (SqlTypeUtil.isExactNumeric(left) && SqlTypeUtil.isExactNumeric(right))
        || (SqlTypeUtil.isCharacter(left) && SqlTypeUtil.isCharacter(right))
        || (left.getSqlTypeName() == right.getSqlTypeName()
            && (SqlTypeUtil.isApproximateNumeric(left) || SqlTypeUtil.isDatetime(left)));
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
