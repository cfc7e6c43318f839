package dev.duroc.jdbc.meta;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the driver's class loader the thread's context loader for the duration of a call. Hadoop,
 * Calcite and Janino look for classes there, and it would otherwise be the application's.
 */
public final class ContextClassLoaderScope {
  private ContextClassLoaderScope() {}

  public static <T extends @Nullable Object> T call(Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(ContextClassLoaderScope.class.getClassLoader());
    try {
      return work.get();
    } finally {
      thread.setContextClassLoader(callers);
    }
  }
}
