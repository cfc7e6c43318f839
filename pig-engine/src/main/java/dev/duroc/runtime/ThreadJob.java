package dev.duroc.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.value.InterruptibleCharSequence;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Stage} running on threads of this JVM, which take its tasks in order. Each job has
 * threads of its own, so that one whose reader is slow holds up no other.
 */
public final class ThreadJob implements Job {
  /** A user's function may never return, and its thread is then left behind. */
  private static final Duration PATIENCE_WITH_PLUGINS = Duration.ofSeconds(3);

  private record Work(Consumer<Task> pipeline, Split split) {}

  private final ExecutionContext run;
  private final long rowsWanted;
  private final long seed;
  private final int firstTask;
  private final List<Work> work = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final OrderedOutput output;
  private final ProgressTracker progressTracker;
  private final AtomicInteger tasksTaken = new AtomicInteger();
  private final AtomicLong rowsProduced = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** A job whose stage holds the tasks of a larger one from {@code firstTask} on. */
  public ThreadJob(Stage stage, ExecutionContext run, int firstTask) {
    this.firstTask = firstTask;
    this.seed = stage.seed();
    this.run = run;
    this.rowsWanted = stage.rowsWanted();
    for (Stage.Branch branch : stage.branches()) {
      if (!branch.splits().isEmpty()) {
        Consumer<Task> pipeline = branch.source().compile();
        branch.splits().forEach(split -> work.add(new Work(pipeline, split)));
      }
    }
    this.progressTracker = run.newGauge(work.stream().map(Work::split).toList());
    this.output = new OrderedOutput(work.size(), run.budget().outputBytes(), this::checkCancelled);
  }

  /** Starts the job on so many threads. */
  public ThreadJob on(int threadCount) {
    for (int i = 0; i < Math.min(threadCount, work.size()); i++) {
      Thread thread = new Thread(this::takeTasks, "duroc-worker");
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
    return this;
  }

  @Override
  public byte @Nullable [] nextChunk() {
    return output.take();
  }

  private void takeTasks() {
    InterruptibleCharSequence.checkWith(this::checkCancelled);
    try {
      while (true) {
        // Rows are counted before the task is chosen, so they all come from earlier tasks.
        boolean wanted = rowsProduced.get() < rowsWanted;
        int index = tasksTaken.getAndIncrement();
        if (index >= work.size()) {
          return;
        }
        checkCancelled();
        if (wanted) {
          try (Task task = new Task(run, this, firstTask + index, work.get(index).split())) {
            work.get(index).pipeline().accept(task);
            task.finish();
          }
        }
        output.finish(index);
      }
    } catch (RuntimeException | Error e) {
      stop(e);
    }
  }

  ProgressTracker progressTracker() {
    return progressTracker;
  }

  void send(int task, byte[] chunk) {
    output.put(task - firstTask, chunk);
  }

  long seed() {
    return seed;
  }

  void produced(long rows) {
    rowsProduced.addAndGet(rows);
  }

  /** Throws whatever stopped the job, if anything has. */
  void checkCancelled() {
    Throwable cause = failure.get();
    if (cause != null) {
      Throwables.throwIfUnchecked(cause);
    }
    run.checkCancelled();
  }

  private void stop(Throwable cause) {
    failure.compareAndSet(null, cause);
    output.wakeAll();
  }

  /** Stops the tasks that are still running, and waits until they have. */
  @Override
  public void close() {
    stop(Exceptions.cancelled());
    Stopwatch waited = Stopwatch.createStarted();
    for (Thread thread : threads) {
      if (run.hasPlugins()) {
        Uninterruptibles.joinUninterruptibly(thread, PATIENCE_WITH_PLUGINS.minus(waited.elapsed()));
      } else {
        Uninterruptibles.joinUninterruptibly(thread);
      }
    }
  }
}
