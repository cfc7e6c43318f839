package dev.duroc.runtime.aggregate;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.optimize.FrameBag;
import dev.duroc.row.MutableDecimal;
import dev.duroc.runtime.Task;
import dev.duroc.sql.function.date.IntervalFunctions;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.value.Bag;
import dev.duroc.value.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The aggregate functions that the engine implements natively. All ignore nulls. */
public enum AccumulatorKind implements AccumulatorFactory {
  /** COUNT and SUM_OF_COUNTS start from zero; the other kinds start from null. */
  COUNT(long.class),
  SUM_OF_COUNTS(long.class),
  LONG_SUM(long.class),
  WRAPPING_SUM(long.class),
  LONG_MIN(long.class),
  LONG_MAX(long.class),
  /** Rounds to a float after each addition, as PostgreSQL sums REAL. */
  FLOAT_SUM(double.class),
  DOUBLE_SUM(double.class),
  /** Overflows to an infinity, as in Pig. */
  UNCHECKED_DOUBLE_SUM(double.class),
  DOUBLE_MIN(double.class),
  DOUBLE_MAX(double.class),
  DECIMAL_SUM(MutableDecimal.class),
  BIG_INTEGER_SUM(Object.class),
  INTERVAL_SUM(Object.class),
  MIN(Object.class),
  MAX(Object.class),
  /** Of equal values, such as 1.0 and 1.00, these keep the last, as PostgreSQL does. */
  LAST_MIN(Object.class),
  LAST_MAX(Object.class),
  FIRST(Object.class),
  BIT_AND(Object.class),
  BIT_OR(Object.class),
  BIT_XOR(Object.class),
  CONCATENATE_BAGS(Object.class);

  private final Class<?> stateClass;

  AccumulatorKind(Class<?> stateClass) {
    this.stateClass = stateClass;
  }

  @Override
  public Class<?> stateClass() {
    return stateClass;
  }

  @Override
  public Class<? extends Accumulator> accumulatorClass() {
    return newAccumulator().getClass();
  }

  public boolean startsFromZero() {
    return this == COUNT || this == SUM_OF_COUNTS;
  }

  /** Combines two non-null values. */
  public Object combine(Object left, Object right) {
    return switch (this) {
      case COUNT, SUM_OF_COUNTS, LONG_SUM, WRAPPING_SUM ->
          combineLongs(((Number) left).longValue(), ((Number) right).longValue());
      case FLOAT_SUM ->
          ArithmeticOperators.add(((Number) left).floatValue(), ((Number) right).floatValue());
      case DOUBLE_SUM ->
          ArithmeticOperators.add(((Number) left).doubleValue(), ((Number) right).doubleValue());
      case UNCHECKED_DOUBLE_SUM -> ((Number) left).doubleValue() + ((Number) right).doubleValue();
      case DECIMAL_SUM -> ((BigDecimal) left).add((BigDecimal) right);
      case BIG_INTEGER_SUM -> ((BigInteger) left).add((BigInteger) right);
      case INTERVAL_SUM -> IntervalFunctions.add((Interval) left, (Interval) right);
      case LONG_MIN, DOUBLE_MIN, MIN -> SqlArrays.compareValues(left, right) > 0 ? right : left;
      case LONG_MAX, DOUBLE_MAX, MAX -> SqlArrays.compareValues(left, right) < 0 ? right : left;
      case LAST_MIN -> SqlArrays.compareValues(left, right) < 0 ? left : right;
      case LAST_MAX -> SqlArrays.compareValues(left, right) > 0 ? left : right;
      case FIRST -> left;
      case BIT_AND -> ((Number) left).longValue() & ((Number) right).longValue();
      case BIT_OR -> ((Number) left).longValue() | ((Number) right).longValue();
      case BIT_XOR -> ((Number) left).longValue() ^ ((Number) right).longValue();
      case CONCATENATE_BAGS -> new FrameBag((Bag) left, (Bag) right);
    };
  }

  /** Combines two values, ignoring nulls. */
  public @Nullable Object combineIgnoringNulls(@Nullable Object left, @Nullable Object right) {
    return left == null ? right : right == null ? left : combine(left, right);
  }

  long combineLongs(long left, long right) {
    if (this == LONG_MIN) {
      return Math.min(left, right);
    } else if (this == LONG_MAX) {
      return Math.max(left, right);
    }
    long sum = left + right;
    if (((left ^ sum) & (right ^ sum)) < 0 && this == LONG_SUM) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "a SUM is too large for BIGINT")
          .fix("cast its argument to DECIMAL")
          .toException();
    }
    return sum;
  }

  @Override
  public Accumulator newAccumulator(Task task) {
    return newAccumulator();
  }

  private Accumulator newAccumulator() {
    if (stateClass == long.class) {
      return new LongAccumulator(this);
    } else if (stateClass == MutableDecimal.class) {
      return new DecimalAccumulator();
    }
    return stateClass == double.class ? new DoubleAccumulator(this) : new ObjectAccumulator(this);
  }
}
