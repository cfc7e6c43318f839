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
final class ConditionalGenerator {
  private ConditionalGenerator() {}

  /** NOT, and the tests that start with IS. */
  static GeneratedValue test(SqlKind kind, GeneratedValue operand, CodeBlock block) {
    if (kind == SqlKind.IS_NULL || kind == SqlKind.IS_NOT_NULL) {
      return GeneratedValue.of(block.keep(negateIf(kind == SqlKind.IS_NOT_NULL, operand.isNull())));
    }
    GeneratedValue truth = operand.as(boolean.class, block);
    if (kind == SqlKind.NOT) {
      return GeneratedValue.unlessNull(
          block, List.of(truth), BooleanExpressions.not(truth.content()));
    }
    Expression holds =
        kind == SqlKind.IS_TRUE || kind == SqlKind.IS_NOT_TRUE ? truth.isTrue() : truth.isFalse();
    return GeneratedValue.of(
        block.keep(negateIf(kind == SqlKind.IS_NOT_TRUE || kind == SqlKind.IS_NOT_FALSE, holds)));
  }

  /** AND and OR. */
  static GeneratedValue connect(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    boolean isAnd = call.isA(SqlKind.AND);
    Expression decided = block.keep(BooleanExpressions.FALSE);
    Expression sawNull = block.keep(BooleanExpressions.FALSE);
    List<RexNode> operands = InListGenerator.operands(call, compiler.rexBuilder());
    for (int i = 0; i < operands.size(); i++) {
      CodeBlock current = i == 0 ? block : block.when(BooleanExpressions.not(decided));
      GeneratedValue truth = compiler.compile(operands.get(i), current).as(boolean.class, current);
      current
          .when(isAnd ? truth.isFalse() : truth.isTrue())
          .assign(decided, BooleanExpressions.TRUE);
      current.when(truth.isNull()).assign(sawNull, BooleanExpressions.TRUE);
    }
    return new GeneratedValue(
        block.keep(BooleanExpressions.and(BooleanExpressions.not(decided), sawNull)),
        block.keep(negateIf(isAnd, decided)));
  }

  /** CASE: pairs of a condition and a result, and last the result when none is true. */
  static GeneratedValue choose(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    List<RexNode> operands = call.getOperands();
    NullableVariable result =
        new NullableVariable(block.code(), ExpressionCompiler.classOf(call.getType()));
    Expression undecided = block.keep(BooleanExpressions.TRUE);
    for (int i = 0; i < operands.size(); i += 2) {
      CodeBlock current = i == 0 ? block : block.when(undecided);
      boolean isLast = i == operands.size() - 1;
      CodeBlock chosen = isLast ? current : compiler.whenTrue(operands.get(i), current);
      result.set(chosen, compiler.compile(operands.get(isLast ? i : i + 1), chosen));
      chosen.assign(undecided, BooleanExpressions.FALSE);
    }
    return result.value();
  }

  static GeneratedValue coalesce(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    NullableVariable result =
        new NullableVariable(block.code(), ExpressionCompiler.classOf(call.getType()));
    for (int i = 0; i < call.getOperands().size(); i++) {
      CodeBlock current = i == 0 ? block : block.when(result.value().isNull());
      result.set(current, compiler.compile(call.getOperands().get(i), current));
    }
    return result.value();
  }

  private static Expression negateIf(boolean negate, Expression condition) {
    return negate ? BooleanExpressions.not(condition) : condition;
  }
}
