package dev.duroc.session.run;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Exceptions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's work on a thread whose stack is large enough for the longest chain of
 * operators. Calcite and Duroc both walk plans recursively, and a caller's own stack may hold only
 * a few hundred steps.
 */
final class LargeStackExecutor {
  /** The stack size. Only the part that is used takes up memory. */
  private static final long STACK_BYTES = 512L << 20;

  private static final class Worker extends Thread {
    Worker(Runnable work) {
      super(null, work, "duroc-planner", STACK_BYTES);
    }
  }

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  /** A thread outlives its work briefly, since starting one costs more than a small INSERT. */
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          100,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          this::newWorker);

  /**
   * Runs the work and waits for it to finish. An interrupt is forwarded to the worker, and stays
   * set on the caller.
   */
  <T extends @Nullable Object> T run(Supplier<T> work) {
    if (Thread.currentThread() instanceof Worker) {
      return Exceptions.explaining(work);
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    FutureTask<T> result = new FutureTask<>(work::get);
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    workers.execute(
        () -> {
          Thread.currentThread().setContextClassLoader(loader);
          worker.complete(Thread.currentThread());
          result.run();
        });
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get();
        } catch (InterruptedException e) {
          interrupted = true;
          worker.join().interrupt();
        }
      }
    } catch (ExecutionException e) {
      throw Exceptions.explain(requireNonNull(e.getCause()));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Ends the idle threads. Work can still be run, each piece on a thread of its own. */
  void close() {
    workers.setKeepAliveTime(0, TimeUnit.MILLISECONDS);
    threads.stream()
        .filter(thread -> !thread.equals(Thread.currentThread()))
        .forEach(thread -> Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(1)));
  }

  private Thread newWorker(Runnable work) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread worker = new Worker(work);
    threads.add(worker);
    return worker;
  }
}
