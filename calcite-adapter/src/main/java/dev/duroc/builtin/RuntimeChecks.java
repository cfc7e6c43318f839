package dev.duroc.builtin;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.diagnostic.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Operators that fail a script at run time, each with a diagnostic that was prepared in advance.
 */
public final class RuntimeChecks {
  private RuntimeChecks() {}

  /** {@code (condition)}: returns true, or fails if the condition is false or null. */
  public static JavaMethodOperator assertion(Diagnostic failure) {
    return operator("ASSERT", "holds", failure);
  }

  /** {@code (value, condition)}: returns the value, or fails if the condition is false or null. */
  public static JavaMethodOperator checkedValue(Diagnostic failure) {
    return operator("PROVIDED", "valueIf", failure);
  }

  private static JavaMethodOperator operator(String name, String method, Diagnostic failure) {
    return JavaMethodOperator.of(name, RuntimeChecks.class, method)
        .binding(failure)
        .acceptingNulls();
  }

  public static boolean holds(Diagnostic failure, @Nullable Boolean condition) {
    if (condition == null || !condition) {
      throw failure.toException();
    }
    return true;
  }

  public static @Nullable Object valueIf(
      Diagnostic failure, @Nullable Object value, @Nullable Boolean condition) {
    holds(failure, condition);
    return value;
  }
}
