package dev.duroc.stage;

import com.google.common.base.Ascii;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.builtin.PigArithmetic;
import dev.duroc.runtime.index.IndexBounds;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.stage.IndexCondition.Bound;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Derives bounds between the sides of a join from predicates that mix them: bands, such as {@code
 * ABS(a.x - b.x) < 5}, and OVERLAPS.
 */
final class ImpliedBounds {
  private static final JavaMethodOperator BAND =
      JavaMethodOperator.of("BAND_BOUND", IndexBounds.class, "ofBand");
  private static final JavaMethodOperator PERIOD =
      JavaMethodOperator.of("PERIOD_BOUND", IndexBounds.class, "ofPeriod").acceptingNulls();

  private static final double FLOAT_TOLERANCE = 1e-6;
  private static final double DOUBLE_TOLERANCE = 4e-15;
  private static final double MICROS_PER_SECOND = 1e6;

  /**
   * An expression that is {@code (minuend - subtrahend) / unit}, or the absolute value of that.
   *
   * @param subtraction the call that subtracts
   */
  private record Difference(RexCall subtraction, double unit, boolean absolute) {}

  private final Join join;
  private final RexBuilder rex;

  ImpliedBounds(Join join) {
    this.join = join;
    this.rex = join.getCluster().getRexBuilder();
  }

  /** Two periods overlap only if neither starts after the other ends. */
  List<Bound> ofOverlap(RexCall call) {
    if (!call.getOperator().getName().equals("OVERLAPS") || call.operandCount() != 4) {
      return List.of();
    }
    List<RexNode> ends = call.getOperands();
    SqlTypeName type = ends.get(0).getType().getSqlTypeName();
    List<RexNode> one = ends.subList(0, 2);
    List<RexNode> other = ends.subList(2, 4);
    return PhysicalType.of(ends.get(0).getType()) == PhysicalType.LONG
            && ends.stream().allMatch(end -> end.getType().getSqlTypeName() == type)
            && IndexCondition.areOnOppositeSides(endOf(one, 1), endOf(other, 1), join)
        ? List.of(
            new Bound(endOf(one, -1), endOf(other, 1), false),
            new Bound(endOf(other, -1), endOf(one, 1), false))
        : List.of();
  }

  private RexNode endOf(List<RexNode> period, int direction) {
    return PERIOD.binding(direction).call(rex, nullable(SqlTypeName.BIGINT), period);
  }

  /** Returns the bounds implied by a comparison, one of whose operands subtracts the sides. */
  List<Bound> ofBand(Bound comparison) {
    Difference low = differenceOf(comparison.low());
    Difference high = differenceOf(comparison.high());
    if (low != null && isLimit(comparison.high())) {
      Bound forwards = atMost(low, 0, comparison.high(), 1);
      return low.absolute()
          ? List.of(forwards, atMost(low, 1, comparison.high(), 1))
          : List.of(forwards);
    }
    return high != null && !high.absolute() && isLimit(comparison.low())
        ? List.of(atMost(high, 1, comparison.low(), -1))
        : List.of();
  }

  private boolean isLimit(RexNode value) {
    return IndexCondition.readsAtMostOneSide(value, join)
        && (isNumber(value) || SqlTypeUtil.isInterval(value.getType()));
  }

  /** Returns the bound for: operand {@code first} minus the other is at most sign times limit. */
  private Bound atMost(Difference difference, int first, RexNode limit, int sign) {
    RexCall subtraction = difference.subtraction();
    RexNode low = subtraction.getOperands().get(first);
    RexNode high = subtraction.getOperands().get(1 - first);
    RexNode zero = rex.makeExactLiteral(BigDecimal.ZERO);
    double scale = sign * difference.unit();
    boolean limitsLow = IndexCondition.sideOf(limit, join) == IndexCondition.sideOf(low, join);
    return new Bound(
        widened(subtraction, -1, -scale, low, limitsLow ? limit : zero),
        widened(subtraction, 1, scale, high, limitsLow ? zero : limit),
        false);
  }

  private RexNode widened(
      RexCall subtraction, int direction, double scale, RexNode value, RexNode offset) {
    PhysicalType type = PhysicalType.of(subtraction.getType());
    double wrapsAt = Double.POSITIVE_INFINITY;
    if (isPigSubtraction(subtraction) && SqlTypeUtil.isIntType(subtraction.getType())) {
      wrapsAt = type == PhysicalType.INT ? 0x1p31 : 0x1p63;
    }
    double tolerance = type == PhysicalType.FLOAT ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
    return BAND.binding(direction, tolerance, wrapsAt, scale)
        .call(rex, nullable(SqlTypeName.DOUBLE), List.of(value, offset));
  }

  private @Nullable Difference differenceOf(RexNode expression) {
    if (!(expression instanceof RexCall call) || call.getOperands().isEmpty()) {
      return null;
    } else if (subtractsSides(call)) {
      return new Difference(call, 1, false);
    }
    Difference inner = differenceOf(call.getOperands().get(call.operandCount() - 1));
    if (inner == null) {
      return null;
    } else if (call.getOperator().getName().equals("ABS") && isNumber(call)) {
      return new Difference(inner.subtraction(), inner.unit(), true);
    } else if (extractsEpoch(call)) {
      return new Difference(inner.subtraction(), MICROS_PER_SECOND, false);
    }
    boolean widensInteger =
        call.isA(SqlKind.CAST)
            && SqlTypeUtil.isIntType(call.getOperands().get(0).getType())
            && isNumber(call)
            && PhysicalType.of(call.getType()) != PhysicalType.FLOAT;
    return widensInteger ? inner : null;
  }

  private static boolean extractsEpoch(RexCall call) {
    return call.getOperator().getName().equals("EXTRACT")
        && call.operandCount() == 2
        && SqlCasts.constant(call.getOperands().get(0)) instanceof String field
        && Ascii.equalsIgnoreCase(field, "epoch")
        && SqlTypeUtil.isInterval(call.getOperands().get(1).getType());
  }

  private boolean subtractsSides(RexCall call) {
    if (call.operandCount() != 2
        || !(call.getOperator().getName().equals("-") || isPigSubtraction(call))) {
      return false;
    }
    RexNode left = call.getOperands().get(0);
    RexNode right = call.getOperands().get(1);
    SqlTypeName type = left.getType().getSqlTypeName();
    // Dates are days and their difference is a number; times are microseconds, as is an interval.
    boolean times =
        SqlTypeUtil.isDatetime(left.getType())
            && type == right.getType().getSqlTypeName()
            && (type == SqlTypeName.DATE ? isNumber(call) : SqlTypeUtil.isInterval(call.getType()));
    return (times || (isNumber(left) && isNumber(right)))
        && IndexCondition.areOnOppositeSides(left, right, join);
  }

  private static boolean isPigSubtraction(RexCall call) {
    return call.getOperator() instanceof JavaMethodOperator operator
        && operator.method().getDeclaringClass() == PigArithmetic.class
        && operator.getName().equals(PigArithmetic.Operation.SUBTRACT.name());
  }

  private static boolean isNumber(RexNode value) {
    return SqlTypeUtil.isNumeric(value.getType());
  }

  private RelDataType nullable(SqlTypeName name) {
    RelDataTypeFactory types = rex.getTypeFactory();
    return types.createTypeWithNullability(types.createSqlType(name), true);
  }
}
