package dev.duroc.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * The threads that all executions share. A job takes as many as its budget allows, and the pool
 * grows as needed, so that a job whose reader is slow does not hold up the others.
 */
public final class WorkerPool {
  private static final Duration IDLE_TIME = Duration.ofSeconds(1);

  private static final ExecutorService SHARED =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_TIME.toMillis(),
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          WorkerPool::newThread);

  private WorkerPool() {}

  /**
   * Calls {@code action} for each number below {@code count}, on this thread and up to {@code
   * threads - 1} others.
   */
  public static void forEach(int count, int threads, IntConsumer action) {
    AtomicInteger taken = new AtomicInteger();
    Runnable work =
        () -> {
          for (int next = taken.getAndIncrement(); next < count; next = taken.getAndIncrement()) {
            action.accept(next);
          }
        };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    while (helpers.size() + 1 < Math.min(count, threads)) {
      helpers.add(CompletableFuture.runAsync(work, SHARED));
    }
    try {
      work.run();
      helpers.forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  static void execute(Runnable work) {
    SHARED.execute(work);
  }

  /**
   * Runs work on a new thread, for users' code, which may leave state in it or take an identity
   * from its creator.
   */
  static void executeAlone(Runnable work) {
    newThread(work).start();
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "duroc-worker");
    thread.setDaemon(true);
    return thread;
  }
}
