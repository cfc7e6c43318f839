package dev.duroc.jdbc.meta;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop, Calcite and Janino look for classes in the calling thread's context loader, and in a tool
 * that is the tool's. This makes it the driver's for the length of a call.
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
