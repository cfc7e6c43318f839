package dev.duroc.translate.pig.expression;

import dev.duroc.builtin.type.PigType;
import dev.duroc.dialect.Dialect;
import dev.duroc.latin.syntax.Expression;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Translates the argument that MySQL's {@code COUNT(DISTINCT a, b)} is planned with: a row, or NULL
 * if the row would hold one.
 */
final class CountedPairTranslator {
  private CountedPairTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    boolean mayBeNull = call.isA(SqlKind.CASE) && call.operandCount() == 3;
    if (expressions.annotations().dialect() != Dialect.MYSQL
        || !(mayBeNull || call.isA(SqlKind.CAST))
        || !(RexUtil.removeCast(call.getOperands().get(mayBeNull ? 1 : 0)) instanceof RexCall row
            && row.isA(SqlKind.ROW))) {
      return Optional.empty();
    }
    Expression[] keys =
        row.getOperands().stream()
            .map(
                value ->
                    expressions
                        .asKey(expressions.exactly().translate(value), value.getType())
                        .value())
            .toArray(Expression[]::new);
    // Only DISTINCT and COUNT read the tuple, so its fields need no declared types.
    PigExpression pair =
        PigExpression.of(Expression.call("TOTUPLE", keys), PigType.BYTEARRAY, false);
    PigExpression complete =
        mayBeNull ? expressions.condition(call.getOperands().subList(0, 1)) : PigExpression.TRUE;
    return Optional.of(
        complete.equals(PigExpression.TRUE)
            ? pair
            : PigExpression.choice(complete, pair, PigExpression.nullOf(PigType.BYTEARRAY)));
  }
}
