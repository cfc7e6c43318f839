package dev.duroc.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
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
  private static final String BUSY = "duroc-worker";
  private static final String IDLE = "duroc-idle";
  private static final Duration IDLE_TIME = Duration.ofSeconds(1);
  private static final Set<Thread> THREADS =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private static final ThreadPoolExecutor SHARED =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_TIME.toMillis(),
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          WorkerPool::newPooledThread);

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
    List<Future<?>> helpers = new ArrayList<>();
    while (helpers.size() + 1 < Math.min(count, threads)) {
      helpers.add(submit(work));
    }
    try {
      work.run();
    } finally {
      taken.set(count);
      helpers.forEach(WorkerPool::await);
    }
  }

  private static void await(Future<?> helper) {
    try {
      Uninterruptibles.getUninterruptibly(helper);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /**
   * Ends the threads that are idle, so that a program that has closed its last connection can
   * unload the driver.
   */
  public static synchronized void endIdleThreads() {
    SHARED.setKeepAliveTime(0, TimeUnit.MILLISECONDS);
    THREADS.stream()
        .filter(thread -> thread.getName().equals(IDLE))
        .forEach(thread -> Uninterruptibles.joinUninterruptibly(thread, IDLE_TIME));
    SHARED.setKeepAliveTime(IDLE_TIME.toMillis(), TimeUnit.MILLISECONDS);
  }

  static Future<?> submit(Runnable work) {
    return SHARED.submit(
        () -> {
          Thread.currentThread().setName(BUSY);
          try {
            work.run();
          } finally {
            Thread.currentThread().setName(IDLE);
          }
        });
  }

  /**
   * Runs work on a new thread, for users' code, which may leave state in it or take an identity
   * from its creator.
   */
  static Future<?> submitAlone(Runnable work) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    newThread(task).start();
    return task;
  }

  private static Thread newPooledThread(Runnable work) {
    Thread thread = newThread(work);
    THREADS.add(thread);
    return thread;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, BUSY);
    thread.setDaemon(true);
    return thread;
  }
}
