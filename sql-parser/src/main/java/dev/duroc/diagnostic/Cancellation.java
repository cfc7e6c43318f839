package dev.duroc.diagnostic;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The cancellation check of the statement that the current thread works on. It belongs to the
 * thread because parsing, planning and matching run inside libraries, which pass no token along.
 */
public final class Cancellation {
  private static final ThreadLocal<Runnable> CHECK =
      ThreadLocal.withInitial(() -> Cancellation::never);

  private Cancellation() {}

  private static void never() {}

  /** Throws a {@link DurocException} if the thread's statement has been cancelled. */
  public static void check() {
    CHECK.get().run();
  }

  /** Sets the check for the rest of the thread's life. It throws to cancel the work. */
  public static void checkWith(Runnable check) {
    CHECK.set(check);
  }

  /** Runs work under a check, and then restores the previous one. */
  public static <T extends @Nullable Object> T checking(Runnable check, Supplier<T> work) {
    Runnable outer = CHECK.get();
    CHECK.set(check);
    try {
      return work.get();
    } finally {
      CHECK.set(outer);
    }
  }

  /** Runs work that must finish even if the statement has been cancelled. */
  public static <T extends @Nullable Object> T deferring(Supplier<T> work) {
    return checking(Cancellation::never, work);
  }

  /** Like {@link #deferring}, for work with no result. */
  public static void runDeferring(Runnable work) {
    deferring(
        () -> {
          work.run();
          return true;
        });
  }
}
