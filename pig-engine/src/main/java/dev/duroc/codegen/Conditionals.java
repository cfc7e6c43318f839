package dev.duroc.codegen;

import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Generates three-valued logic and choices. An operand that cannot change the result is not
 * evaluated, and a long list of operands makes a long block rather than a deep one.
 */
final class Conditionals {
  private Conditionals() {}

  /** NOT, and the tests that start with IS. */
  static Value test(SqlKind kind, Value operand, Block block) {
    if (kind == SqlKind.IS_NULL || kind == SqlKind.IS_NOT_NULL) {
      return Value.of(block.keep(negateIf(kind == SqlKind.IS_NOT_NULL, operand.isNull())));
    }
    Value truth = operand.as(boolean.class, block);
    if (kind == SqlKind.NOT) {
      return Value.unlessNull(block, List.of(truth), Logic.not(truth.content()));
    }
    Expression holds =
        kind == SqlKind.IS_TRUE || kind == SqlKind.IS_NOT_TRUE ? truth.isTrue() : truth.isFalse();
    return Value.of(
        block.keep(negateIf(kind == SqlKind.IS_NOT_TRUE || kind == SqlKind.IS_NOT_FALSE, holds)));
  }

  /** AND and OR. */
  static Value connect(RexCall call, ExpressionCompiler compiler, Block block) {
    boolean isAnd = call.isA(SqlKind.AND);
    Expression decided = block.keep(Logic.FALSE);
    Expression sawNull = block.keep(Logic.FALSE);
    List<RexNode> operands = Lookups.operands(call, compiler.rexBuilder());
    for (int i = 0; i < operands.size(); i++) {
      Block current = i == 0 ? block : block.when(Logic.not(decided));
      Value truth = compiler.compile(operands.get(i), current).as(boolean.class, current);
      current.when(isAnd ? truth.isFalse() : truth.isTrue()).assign(decided, Logic.TRUE);
      current.when(truth.isNull()).assign(sawNull, Logic.TRUE);
    }
    return new Value(
        block.keep(Logic.and(Logic.not(decided), sawNull)), block.keep(negateIf(isAnd, decided)));
  }

  /** CASE: pairs of a condition and a result, and last the result when none is true. */
  static Value choose(RexCall call, ExpressionCompiler compiler, Block block) {
    List<RexNode> operands = call.getOperands();
    Slot result = new Slot(block.code(), ExpressionCompiler.classOf(call.getType()));
    Expression undecided = block.keep(Logic.TRUE);
    for (int i = 0; i < operands.size(); i += 2) {
      Block current = i == 0 ? block : block.when(undecided);
      boolean isLast = i == operands.size() - 1;
      Block chosen = isLast ? current : compiler.whenTrue(operands.get(i), current);
      result.set(chosen, compiler.compile(operands.get(isLast ? i : i + 1), chosen));
      chosen.assign(undecided, Logic.FALSE);
    }
    return result.value();
  }

  static Value coalesce(RexCall call, ExpressionCompiler compiler, Block block) {
    Slot result = new Slot(block.code(), ExpressionCompiler.classOf(call.getType()));
    for (int i = 0; i < call.getOperands().size(); i++) {
      Block current = i == 0 ? block : block.when(result.value().isNull());
      result.set(current, compiler.compile(call.getOperands().get(i), current));
    }
    return result.value();
  }

  private static Expression negateIf(boolean negate, Expression condition) {
    return negate ? Logic.not(condition) : condition;
  }
}
