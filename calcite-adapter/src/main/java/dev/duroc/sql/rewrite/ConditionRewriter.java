package dev.duroc.sql.rewrite;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.JoinConditionType;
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
    replaceConditions(
        call,
        condition ->
            condition instanceof SqlCharStringLiteral
                ? new SqlNodeFactory(condition.getParserPosition())
                    .cast(condition, SqlTypeName.BOOLEAN)
                : condition);
  }

  /** Replaces each operand of a call that must be a condition, in place. */
  static void replaceConditions(SqlCall call, UnaryOperator<SqlNode> change) {
    Consumer<@Nullable SqlNode> replace =
        operand -> {
          SqlNode changed = operand == null ? null : change.apply(operand);
          if (!Objects.equals(changed, operand)) {
            call.setOperand(call.getOperandList().indexOf(operand), changed);
          }
        };
    switch (call.getKind()) {
      case AND, OR, NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          List.copyOf(call.getOperandList()).forEach(replace);
      case FILTER -> replace.accept(call.operand(1));
      case JOIN -> {
        if (((SqlJoin) call).getConditionType() == JoinConditionType.ON) {
          replace.accept(((SqlJoin) call).getCondition());
        }
      }
      case SELECT -> {
        replace.accept(((SqlSelect) call).getWhere());
        replace.accept(((SqlSelect) call).getHaving());
      }
      case CASE -> {
        if (((SqlCase) call).getValueOperand() == null) {
          ((SqlCase) call).getWhenOperands().replaceAll(change);
        }
      }
      default -> {}
    }
  }
}
