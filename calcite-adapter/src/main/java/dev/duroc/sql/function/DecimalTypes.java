package dev.duroc.sql.function;

import dev.duroc.algebra.DurocTypeSystem;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The types of decimal results. A type has a scale only where every value is sure to have it. */
final class DecimalTypes {
  /**
   * The digits before the point that a rounded value is said to have, where nothing bounds them.
   */
  private static final int ROUNDED_DIGITS = 30;

  /** The digits of the largest part of a date or a time. */
  private static final int PART_DIGITS = 7;

  private DecimalTypes() {}

  static RelDataType result(String function, SqlOperatorBinding call) {
    RelDataTypeFactory types = call.getTypeFactory();
    RelDataType unconstrained = DurocTypeSystem.unconstrainedDecimal(types);
    List<RelDataType> operands = call.collectOperandTypes();
    if (function.equals("EXTRACT")) {
      boolean whole =
          call.isOperandLiteral(0, false)
              && !String.valueOf(call.getOperandLiteralValue(0, String.class))
                  .matches("(?i).*sec.*|[mu]?s|epoch");
      return whole ? DurocTypeSystem.decimal(types, PART_DIGITS, 0) : unconstrained;
    }
    if (!operands.stream().allMatch(SqlTypeUtil::isExactNumeric)) {
      return unconstrained;
    }
    IntSummaryStatistics whole =
        operands.stream().mapToInt(DecimalTypes::wholeDigits).summaryStatistics();
    IntSummaryStatistics scale =
        operands.stream().mapToInt(RelDataType::getScale).summaryStatistics();
    return switch (function) {
      case "+", "-", "ABS", "MOD" ->
          DurocTypeSystem.decimal(types, whole.getMax() + 1, scale.getMax());
      case "*" -> DurocTypeSystem.decimal(types, (int) whole.getSum(), (int) scale.getSum());
      case "ROUND", "TRUNC", "FLOOR", "CEIL" -> rounded(call).orElse(unconstrained);
      default -> unconstrained;
    };
  }

  private static Optional<RelDataType> rounded(SqlOperatorBinding call) {
    RelDataType value = call.getOperandType(0);
    int whole = DurocTypeSystem.isUnconstrained(value) ? ROUNDED_DIGITS : wholeDigits(value) + 1;
    Optional<Integer> places = Optional.of(0);
    if (call.getOperandCount() == 2) {
      places =
          call.isOperandLiteral(1, false)
              ? Optional.ofNullable(call.getOperandLiteralValue(1, Integer.class))
              : Optional.empty();
    }
    return places.map(
        count -> DurocTypeSystem.decimal(call.getTypeFactory(), whole, Math.max(0, count)));
  }

  private static int wholeDigits(RelDataType type) {
    return Math.max(1, type.getPrecision() - type.getScale());
  }
}
