package dev.duroc.latin.bind.expression;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.plan.BoundExpression;

/**
 * Bounds the size of terms. A name from a block, the test of a choice and the subject of IN are
 * each written out wherever they are used, so a short text could double a term again and again.
 */
public final class ExpressionSizeLimit {
  private static final int MAX_PARTS = 100_000;

  private ExpressionSizeLimit() {}

  public static void check(NamedExpression value) {
    if (size(value.expression()) > MAX_PARTS) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this expression is too large")
          .at(value.span())
          .because("written out in full it has over " + MAX_PARTS + " parts")
          .fix("GENERATE a part of it, and go on in a second FOREACH")
          .toException();
    }
  }

  private static long size(BoundExpression expression) {
    long size = 1;
    for (BoundExpression operand : expression.operands()) {
      size += size > MAX_PARTS ? 0 : size(operand);
    }
    return size;
  }
}
