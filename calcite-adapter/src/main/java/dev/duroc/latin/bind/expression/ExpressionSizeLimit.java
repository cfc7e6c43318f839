package dev.duroc.latin.bind.expression;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.plan.BoundExpression;

/**
 * Limits the size of bound expressions. A nested alias, the condition of a conditional and the left
 * operand of IN are inlined at each use, so a short script could otherwise grow an expression
 * exponentially.
 */
public final class ExpressionSizeLimit {
  private static final int MAX_NODES = 100_000;

  private ExpressionSizeLimit() {}

  public static void check(NamedExpression value) {
    if (size(value.expression()) > MAX_NODES) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this expression is too large")
          .at(value.span())
          .because("written out in full it has over " + MAX_NODES + " parts")
          .fix("GENERATE a part of it, and go on in a second FOREACH")
          .toException();
    }
  }

  private static long size(BoundExpression expression) {
    long size = 1;
    for (BoundExpression operand : expression.operands()) {
      size += size > MAX_NODES ? 0 : size(operand);
    }
    return size;
  }
}
