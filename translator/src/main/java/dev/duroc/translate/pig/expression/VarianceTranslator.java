package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.DOUBLE;

import com.google.common.collect.ImmutableSet;
import dev.duroc.latin.syntax.Expression;
import org.apache.calcite.sql.SqlKind;

/**
 * Computes variance and standard deviation, which Pig lacks, from a count, a sum and a sum of
 * squares.
 */
public final class VarianceTranslator {
  public static final ImmutableSet<SqlKind> KINDS =
      ImmutableSet.of(SqlKind.VAR_POP, SqlKind.VAR_SAMP, SqlKind.STDDEV_POP, SqlKind.STDDEV_SAMP);

  private VarianceTranslator() {}

  /**
   * Converts the value to a bigdecimal, so that the subtraction in {@link #of} loses no precision.
   */
  public static PigExpression exact(PigExpression value) {
    return NumericCoercion.coerce(BIGDECIMAL, value);
  }

  public static PigExpression square(PigExpression value) {
    return exact(value).apply(Expression.Op.MULTIPLY, exact(value), BIGDECIMAL);
  }

  /**
   * The variance or standard deviation. With too few values the divisor is zero, so Pig returns
   * NULL, as SQL requires.
   */
  public static PigExpression of(
      SqlKind kind, PigExpression count, PigExpression sum, PigExpression sumOfSquares) {
    boolean sample = kind == SqlKind.VAR_SAMP || kind == SqlKind.STDDEV_SAMP;
    PigExpression deviations =
        count
            .apply(Expression.Op.MULTIPLY, sumOfSquares, BIGDECIMAL)
            .apply(Expression.Op.SUBTRACT, square(sum), BIGDECIMAL);
    PigExpression divisor =
        count.apply(
            Expression.Op.MULTIPLY, sample ? NumericCoercion.plus(count, -1) : count, count.type());
    PigExpression variance = deviations.cast(DOUBLE).apply(Expression.Op.DIVIDE, divisor, DOUBLE);
    boolean root = kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP;
    return PigExpression.of(
        (root ? PigExpression.call("SQRT", DOUBLE, variance) : variance).expression(),
        DOUBLE,
        true);
  }
}
