package dev.duroc.builtin;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.diagnostic.Diagnostic;
import org.jspecify.annotations.Nullable;

/** The routines that stop a script at run time, each with a diagnostic that was made beforehand. */
public final class RuntimeChecks {
  private RuntimeChecks() {}

  /** {@code (condition)}: true, unless the condition is false or null. */
  public static JavaMethodOperator assertion(Diagnostic failure) {
    return routine("ASSERT", "holds", failure);
  }

  /** {@code (value, condition)}: the value, unless the condition is false or null. */
  public static JavaMethodOperator provided(Diagnostic failure) {
    return routine("PROVIDED", "valueIf", failure);
  }

  private static JavaMethodOperator routine(String name, String method, Diagnostic failure) {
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
