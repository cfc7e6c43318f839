package dev.duroc.sql.function;

import dev.duroc.algebra.DurocTypeSystem;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Derives the types of decimal results. A type has a fixed scale only if every value is certain to
 * have that scale.
 */
final class DecimalTypes {
  /**
   * The number of integer digits declared for a rounded value whose input type is unconstrained.
   */
  private static final int ROUNDED_DIGITS = 30;

  /** The precision of the largest field of a date or time. */
  private static final int PART_DIGITS = 7;

  private DecimalTypes() {}

  static RelDataType result(String function, SqlOperatorBinding call) {
    RelDataTypeFactory types = call.getTypeFactory();
    RelDataType unconstrained = DurocTypeSystem.unconstrainedDecimal(types);
    List<RelDataType> operands = call.collectOperandTypes();
    if (function.equals("EXTRACT")) {
      boolean integral =
          call.isOperandLiteral(0, false)
              && !String.valueOf(call.getOperandLiteralValue(0, String.class))
                  .matches("(?i).*sec.*|[mu]?s|epoch");
      return integral ? DurocTypeSystem.decimal(types, PART_DIGITS, 0) : unconstrained;
    }
    if (!operands.stream().allMatch(SqlTypeUtil::isExactNumeric)) {
      return unconstrained;
    }
    IntSummaryStatistics integral =
        operands.stream().mapToInt(DecimalTypes::integerDigits).summaryStatistics();
    IntSummaryStatistics scale =
        operands.stream().mapToInt(RelDataType::getScale).summaryStatistics();
    return switch (function) {
      case "+", "-", "ABS", "MOD" ->
          DurocTypeSystem.decimal(types, integral.getMax() + 1, scale.getMax());
      case "*" -> DurocTypeSystem.decimal(types, (int) integral.getSum(), (int) scale.getSum());
      case "ROUND", "TRUNC", "FLOOR", "CEIL" -> rounded(call).orElse(unconstrained);
      default -> unconstrained;
    };
  }

  private static Optional<RelDataType> rounded(SqlOperatorBinding call) {
    RelDataType value = call.getOperandType(0);
    int integral =
        DurocTypeSystem.isUnconstrained(value) ? ROUNDED_DIGITS : integerDigits(value) + 1;
    Optional<Integer> places = Optional.of(0);
    if (call.getOperandCount() == 2) {
      places =
          call.isOperandLiteral(1, false)
              ? Optional.ofNullable(call.getOperandLiteralValue(1, Integer.class))
              : Optional.empty();
    }
    return places.map(
        count -> DurocTypeSystem.decimal(call.getTypeFactory(), integral, Math.max(0, count)));
  }

  private static int integerDigits(RelDataType type) {
    return Math.max(1, type.getPrecision() - type.getScale());
  }
}
