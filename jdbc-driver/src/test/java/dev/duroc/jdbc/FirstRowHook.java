package dev.duroc.jdbc;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import org.apache.pig.FilterFunc;
import org.apache.pig.data.Tuple;
import org.junit.jupiter.api.function.Executable;

/** A filter that passes every row, but none until it has run an action. */
public final class FirstRowHook extends FilterFunc {
  private static Executable pending;

  static synchronized void set(Executable action) {
    pending = action;
  }

  private static synchronized void runPending() {
    if (pending != null) {
      assertDoesNotThrow(pending);
      pending = null;
    }
  }

  @Override
  public Boolean exec(Tuple row) {
    runPending();
    return true;
  }
}
