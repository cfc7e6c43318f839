package dev.duroc.sql.macro;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.RelNodes;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.function.FunctionRegistry;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The number of decimal places that MySQL and SQL Server give to a quotient. */
final class DeclaredScales {
  /** The default of MySQL's {@code div_precision_increment}. */
  private static final int MYSQL_EXTRA_PLACES = 4;

  private static final int MYSQL_MAX_SCALE = 30;
  private static final int SQL_SERVER_MIN_SCALE = 6;
  private static final int SQL_SERVER_MAX_PRECISION = 38;

  /** The scale of a column that declares none. It survives any sum of scales. */
  private static final double UNKNOWN = Double.NaN;

  private DeclaredScales() {}

  /**
   * MySQL computes with more places than it declares, and rounds where a value is shown or
   * compared.
   */
  static SqlNode roundAsMySql(SqlCall call, TypedScope scope) {
    SqlNode value = call.operand(0);
    double scale = scaleOf(value, scope);
    return Double.isNaN(scale) || !scope.has(Feature.DECLARED_SCALES)
        ? value
        : withPlaces("ROUND", value, Math.min((int) scale, MYSQL_MAX_SCALE));
  }

  /**
   * Divides decimals to the scale that SQL Server gives, as does Hive. The function drops the other
   * places.
   */
  static SqlNode quotient(String function, SqlCall call, TypedScope scope) {
    SqlNode quotient =
        FunctionRegistry.named("/").createCall(call.getParserPosition(), call.getOperandList());
    RelDataType dividend = scope.typeOf(call.operand(0));
    RelDataType divisor = scope.typeOf(call.operand(1));
    if (!scope.has(Feature.DECLARED_SCALES)
        || DurocTypeSystem.isUnconstrained(dividend)
        || DurocTypeSystem.isUnconstrained(divisor)) {
      return quotient;
    }
    int digits =
        call.operand(1) instanceof SqlNumericLiteral number
            ? number.getValueAs(BigDecimal.class).precision()
            : divisor.getPrecision();
    int integral = dividend.getPrecision() - dividend.getScale() + divisor.getScale();
    int scale = Math.min(dividend.getScale() + digits + 1, SQL_SERVER_MAX_PRECISION - integral);
    return withPlaces(function, quotient, Math.max(SQL_SERVER_MIN_SCALE, scale));
  }

  private static SqlNode withPlaces(String function, SqlNode value, int places) {
    SqlParserPos at = value.getParserPosition();
    return FunctionRegistry.named(function)
        .createCall(at, value, SqlLiteral.createExactNumeric(Integer.toString(places), at));
  }

  private static double scaleOf(SqlNode written, TypedScope scope) {
    SqlNode node = scope.expanded(written);
    RelDataType type = scope.typeOf(node);
    if (!DurocTypeSystem.isUnconstrained(type)) {
      return SqlTypeUtil.isDecimal(type) ? type.getScale() : 0;
    } else if (node instanceof SqlCase choice) {
      return greatest(
          RelNodes.concat(
              choice.getThenOperands(), List.of(requireNonNull(choice.getElseOperand()))),
          scope);
    }
    if (!(node instanceof SqlCall call) || call.operandCount() == 0) {
      return UNKNOWN;
    } else if (call.isA(MacroExpander.DECORATIONS)) {
      return scaleOf(call.operand(0), scope);
    }
    return switch (Ascii.toUpperCase(call.getOperator().getName())) {
      case "/", "AVG" -> scaleOf(call.operand(0), scope) + MYSQL_EXTRA_PLACES;
      case "*" -> scaleOf(call.operand(0), scope) + scaleOf(call.operand(1), scope);
      case "+", "-", "MOD", "COALESCE", "GREATEST", "LEAST" ->
          greatest(call.getOperandList(), scope);
      case "CAST",
          "ABS",
          "NULLIF",
          "SUM",
          "MIN",
          "MAX",
          "MIN_BY",
          "LAG",
          "LEAD",
          "FIRST_VALUE",
          "LAST_VALUE" ->
          SqlTypeUtil.isExactNumeric(scope.typeOf(call.operand(0)))
              ? scaleOf(call.operand(0), scope)
              : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  private static double greatest(List<SqlNode> values, TypedScope scope) {
    return values.stream().mapToDouble(value -> scaleOf(value, scope)).reduce(0, Math::max);
  }
}
