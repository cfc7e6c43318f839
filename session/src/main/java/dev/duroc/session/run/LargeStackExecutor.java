package dev.duroc.session.run;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Exceptions;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a thread whose stack is large enough for the longest chain of operators. Calcite and
 * Duroc both walk plans recursively, and a caller's own stack may hold only a few hundred steps.
 */
final class LargeStackExecutor {
  /** The stack size. Only the part that is used takes up memory. */
  private static final long STACK_BYTES = 512L << 20;

  private static final class Worker extends Thread {
    Worker(Runnable work) {
      super(null, work, "duroc-planner", STACK_BYTES);
    }
  }

  private LargeStackExecutor() {}

  /**
   * Runs the work and waits for it to finish. An interrupt is forwarded to the worker, and stays
   * set on the caller.
   */
  static <T extends @Nullable Object> T run(Supplier<T> work) {
    if (Thread.currentThread() instanceof Worker) {
      return Exceptions.explaining(work);
    }
    FutureTask<T> result = new FutureTask<>(work::get);
    Thread worker = new Worker(result);
    worker.start();
    try {
      worker.join();
    } catch (InterruptedException e) {
      worker.interrupt();
      Uninterruptibles.joinUninterruptibly(worker);
      Thread.currentThread().interrupt();
    }
    try {
      return result.get();
    } catch (InterruptedException e) {
      throw new IllegalStateException("a task that is done does not wait", e);
    } catch (ExecutionException e) {
      throw Exceptions.explain(requireNonNull(e.getCause()));
    }
  }
}
