package dev.duroc.sql.rewrite;

import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Reads a quoted literal as a boolean where a condition is needed, as in {@code x AND 'yes'}. */
final class ConditionRewriter {
  private ConditionRewriter() {}

  /** Casts the literals among a call's conditions, in place. */
  static void castLiterals(SqlCall call) {
    switch (call.getKind()) {
      case AND, OR, NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          IntStream.range(0, call.operandCount()).forEach(i -> castOperand(call, call.operand(i)));
      case FILTER -> castOperand(call, call.operand(1));
      case JOIN -> castOperand(call, ((SqlJoin) call).getCondition());
      case SELECT -> {
        castOperand(call, ((SqlSelect) call).getWhere());
        castOperand(call, ((SqlSelect) call).getHaving());
      }
      case CASE -> {
        if (((SqlCase) call).getValueOperand() == null) {
          ((SqlCase) call).getWhenOperands().replaceAll(ConditionRewriter::cast);
        }
      }
      default -> {}
    }
  }

  private static void castOperand(SqlCall call, @Nullable SqlNode operand) {
    if (operand instanceof SqlCharStringLiteral) {
      call.setOperand(call.getOperandList().indexOf(operand), cast(operand));
    }
  }

  private static SqlNode cast(SqlNode condition) {
    return condition instanceof SqlCharStringLiteral
        ? new SqlNodeFactory(condition.getParserPosition()).cast(condition, SqlTypeName.BOOLEAN)
        : condition;
  }
}
