package dev.duroc.codegen;

import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Generates three-valued logic, CASE and COALESCE. Evaluation short-circuits, and a long list of
 * operands produces a flat block rather than deep nesting.
 */
final class ConditionalGenerator {
  private ConditionalGenerator() {}

  /** Generates NOT, IS [NOT] NULL, IS [NOT] TRUE and IS [NOT] FALSE. */
  static GeneratedValue unaryPredicate(SqlKind kind, GeneratedValue operand, CodeBlock block) {
    if (kind == SqlKind.IS_NULL || kind == SqlKind.IS_NOT_NULL) {
      return GeneratedValue.of(
          block.toVariable(negateIf(kind == SqlKind.IS_NOT_NULL, operand.isNull())));
    }
    GeneratedValue condition = operand.as(boolean.class, block);
    if (kind == SqlKind.NOT) {
      return GeneratedValue.unlessNull(
          block, List.of(condition), BooleanExpressions.not(condition.content()));
    }
    Expression matches =
        kind == SqlKind.IS_TRUE || kind == SqlKind.IS_NOT_TRUE
            ? condition.isTrue()
            : condition.isFalse();
    return GeneratedValue.of(
        block.toVariable(
            negateIf(kind == SqlKind.IS_NOT_TRUE || kind == SqlKind.IS_NOT_FALSE, matches)));
  }

  static GeneratedValue succeeds(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    Expression succeeded = block.toVariable(BooleanExpressions.TRUE);
    CodeBlock attempt = block.recovering(Expressions.assign(succeeded, BooleanExpressions.FALSE));
    call.getOperands().forEach(operand -> compiler.compile(operand, attempt));
    return GeneratedValue.of(succeeded);
  }

  static GeneratedValue andOr(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    boolean isAnd = call.isA(SqlKind.AND);
    Expression decided = block.toVariable(BooleanExpressions.FALSE);
    Expression sawNull = block.toVariable(BooleanExpressions.FALSE);
    List<RexNode> operands = InListGenerator.operands(call, compiler.rexBuilder());
    for (int i = 0; i < operands.size(); i++) {
      CodeBlock current = i == 0 ? block : block.when(BooleanExpressions.not(decided));
      GeneratedValue condition =
          compiler.compile(operands.get(i), current).as(boolean.class, current);
      current
          .when(isAnd ? condition.isFalse() : condition.isTrue())
          .assign(decided, BooleanExpressions.TRUE);
      current.when(condition.isNull()).assign(sawNull, BooleanExpressions.TRUE);
    }
    return new GeneratedValue(
        block.toVariable(BooleanExpressions.and(BooleanExpressions.not(decided), sawNull)),
        block.toVariable(negateIf(isAnd, decided)));
  }

  /**
   * Generates CASE. The operands are pairs of a condition and a result, followed by the ELSE
   * result.
   */
  static GeneratedValue caseWhen(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    List<RexNode> operands = call.getOperands();
    NullableVariable result =
        new NullableVariable(block.code(), ExpressionCompiler.classOf(call.getType()));
    Expression undecided = block.toVariable(BooleanExpressions.TRUE);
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
