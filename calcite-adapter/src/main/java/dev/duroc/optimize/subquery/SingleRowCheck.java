package dev.duroc.optimize.subquery;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import org.jspecify.annotations.Nullable;

/** The runtime check that a scalar subquery returns at most one row. */
public final class SingleRowCheck {
  /**
   * The operator {@code (value, rows)}, which returns {@code value} and fails if {@code rows}
   * exceeds 1.
   */
  public static final JavaMethodOperator ONLY_VALUE =
      JavaMethodOperator.of("ONLY_VALUE", SingleRowCheck.class, "onlyValue").acceptingNulls();

  private SingleRowCheck() {}

  public static @Nullable Object onlyValue(@Nullable Object value, Long rows) {
    if (rows > 1) {
      throw Diagnostic.error(ErrorCode.TOO_MANY_ROWS, "a scalar has more than one row")
          .because("it is used as a single value, and has " + rows + " rows")
          .fix("aggregate it, or filter it down to one row; to test against all its rows, use `IN`")
          .toException();
    }
    return value;
  }
}
