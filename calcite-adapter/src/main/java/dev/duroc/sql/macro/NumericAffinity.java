package dev.duroc.sql.macro;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * SQLite's division, where a column is declared DECIMAL or NUMERIC. Such a column holds a whole
 * number as an integer, so whether a quotient is cut to a whole number depends on the row.
 */
final class NumericAffinity {
  /** The conversions, and the operators whose result is an integer if all their operands are. */
  private static final Pattern KEEPS_INTEGERS =
      Pattern.compile(
          "[-+*/]|ABS|COALESCE|IFNULL|_(NUMBER|VALUE|RESULT|NEGATE|ADD|SUBTRACT|QUOTIENT|COALESCE|SUMMED)");

  private final List<SqlNode> tested = new ArrayList<>();

  /** Whether some value may be an integer or not, and its row does not show which. */
  private boolean isUnknown;

  private NumericAffinity() {}

  /** Expands {@code _QUOTIENT(dividend, divisor, quotient)}. */
  static SqlNode quotient(SqlCall call, TypedScope scope) {
    NumericAffinity operands = new NumericAffinity();
    SqlNode quotient = call.operand(2);
    if (!operands.mayBeInteger(call.operand(0), scope)
        || !operands.mayBeInteger(call.operand(1), scope)) {
      return quotient;
    } else if (operands.isUnknown) {
      throw Diagnostic.unsupported(
              "SQLite's division of a sum or a subquery's result, of DECIMAL values,")
          .because(
              "SQLite drops the fraction of the quotient only if every one of those values is whole")
          .fix("write `1.0 * x / y` to keep the fraction, or `CAST(x AS INTEGER) / y` to drop it")
          .toException();
    }
    SqlParserPos at = call.getParserPosition();
    return operands.tested.stream()
        .<SqlNode>map(value -> SqlStdOperatorTable.EQUALS.createCall(at, value, truncated(value)))
        .reduce((one, other) -> SqlStdOperatorTable.AND.createCall(at, one, other))
        .<SqlNode>map(
            allWhole ->
                new SqlCase(
                    at,
                    null,
                    SqlNodeList.of(allWhole),
                    SqlNodeList.of(truncated(quotient)),
                    quotient))
        .orElse(quotient);
  }

  private static SqlNode truncated(SqlNode number) {
    return FunctionRegistry.named("TRUNC").createCall(number.getParserPosition(), number);
  }

  /**
   * Whether a value is an integer in some rows. Collects the values that must be whole for that.
   */
  private boolean mayBeInteger(SqlNode value, TypedScope scope) {
    if (Guard.INTEGER.accepts(value, scope) || Guard.BOOLEAN.accepts(value, scope)) {
      return true;
    } else if (value instanceof SqlIdentifier column) {
      return columnMayBeInteger(column, scope);
    }
    if (!(value instanceof SqlCall call)) {
      return false;
    }
    String name = call.getOperator().getName();
    if (KEEPS_INTEGERS.matcher(name).matches()) {
      return call.getOperandList().stream()
          .limit(name.equals("_QUOTIENT") ? 2 : call.operandCount())
          .allMatch(operand -> mayBeInteger(operand, scope));
    }
    SqlCall aggregate =
        call.isA(MacroExpander.DECORATIONS) && call.operand(0) instanceof SqlCall inner
            ? inner
            : call;
    if (!aggregate.getOperator().getName().matches("MIN|MAX|SUM")
        || aggregate.operandCount() != 1) {
      return false;
    }
    return isOf(call, aggregate.operand(0), scope, aggregate.getOperator().getName().equals("SUM"));
  }

  private boolean columnMayBeInteger(SqlIdentifier column, TypedScope scope) {
    Optional<TypedScope.Item> item =
        Guard.NUMBER.accepts(column, scope) ? scope.definitionOf(column) : Optional.empty();
    if (item.isPresent()) {
      return isOf(column, item.get().expression(), item.get().scope(), /* adds= */ false);
    } else if (Guard.DECIMAL.accepts(column, scope) && scope.isDeclared(column)) {
      tested.add(column);
      return true;
    }
    return false;
  }

  /**
   * For a value that is one of the values of an expression in other rows or, if it {@code adds},
   * their sum.
   */
  private boolean isOf(SqlNode value, SqlNode source, TypedScope scope, boolean adds) {
    NumericAffinity inner = new NumericAffinity();
    if (!inner.mayBeInteger(source, scope)) {
      return false;
    }
    // 1.5 + 1.5 is whole, and no integer. Arithmetic makes a decimal a double.
    isUnknown |= inner.isUnknown || adds || !Guard.DECIMAL.accepts(source, scope);
    tested.add(value);
    return true;
  }
}
