package dev.duroc.sql.function.base;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;

/** Run-time errors of functions. The engine adds the source location of the call. */
public final class FunctionErrors {
  private FunctionErrors() {}

  public static DurocException divisionByZero() {
    return Diagnostic.error(ErrorCode.DIVISION_BY_ZERO, "division by zero")
        .fix("to get NULL for such rows, divide by `NULLIF(divisor, 0)`")
        .toException();
  }

  public static DurocException integerOverflow() {
    return outOfRange("INTEGER").fix("cast an operand first: `CAST(x AS BIGINT)`").toException();
  }

  public static DurocException bigintOverflow() {
    return outOfRange("BIGINT").fix("cast an operand first: `CAST(x AS DECIMAL)`").toException();
  }

  public static Diagnostic outOfRange(String type) {
    return Diagnostic.error(ErrorCode.OUT_OF_RANGE, "the value is out of range for " + type);
  }

  public static DurocException badArgument(String summary) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, summary).toException();
  }
}
