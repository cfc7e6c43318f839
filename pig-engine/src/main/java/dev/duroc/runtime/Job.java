package dev.duroc.runtime;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.value.WatchedText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Stage} running on threads of this JVM, which take its tasks in order. The first task to
 * fail stops the others. Each job has threads of its own, so that one whose reader is slow holds up
 * no other.
 */
public final class Job implements AutoCloseable {
  /** A user's function may never return, and its thread is then left behind. */
  private static final Duration PATIENCE_WITH_PLUGINS = Duration.ofSeconds(3);

  private record Work(Consumer<Task> pipeline, Split split) {}

  private final RunContext run;
  private final long rowsWanted;
  private final List<Work> work = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final OrderedOutput output;
  private final Gauge gauge;
  private final AtomicInteger tasksTaken = new AtomicInteger();
  private final AtomicLong rowsProduced = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private Job(Stage stage, RunContext run) {
    this.run = run;
    this.rowsWanted = stage.rowsWanted();
    for (Stage.Branch branch : stage.branches()) {
      if (!branch.splits().isEmpty()) {
        Consumer<Task> pipeline = branch.program().compile();
        branch.splits().forEach(split -> work.add(new Work(pipeline, split)));
      }
    }
    this.gauge = run.newGauge(work.stream().map(Work::split).toList());
    this.output = new OrderedOutput(work.size(), run.budget().outputBytes(), this::checkCancelled);
  }

  public static Job start(Stage stage, RunContext run) {
    Job job = new Job(stage, run);
    for (int i = 0; i < Math.min(run.budget().threads(), job.work.size()); i++) {
      Thread thread = new Thread(job::takeTasks, "duroc-worker");
      thread.setDaemon(true);
      job.threads.add(thread);
      thread.start();
    }
    return job;
  }

  /** Waits for the next bytes that tasks have {@linkplain Task#send sent}. Null is the end. */
  public byte @Nullable [] nextChunk() {
    return output.take();
  }

  /** Waits for all tasks of a stage that writes to an exchange. */
  public void await() {
    checkState(nextChunk() == null, "the stage has output to be read");
  }

  private void takeTasks() {
    WatchedText.checkWith(this::checkCancelled);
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
          try (Task task = new Task(run, this, index, work.get(index).split())) {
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

  Gauge gauge() {
    return gauge;
  }

  OrderedOutput output() {
    return output;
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
    stop(RunContext.cancellation());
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
