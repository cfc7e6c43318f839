package dev.duroc.spark.driver;

import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.ProgressTracker;
import dev.duroc.runtime.Split;
import dev.duroc.spark.executor.StageDescriptor;
import dev.duroc.spark.executor.TaskAssignment;
import dev.duroc.spark.executor.TaskResult;
import dev.duroc.spark.shuffle.StageRdd;
import dev.duroc.udf.ExecutionPlugins;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs tasks of one stage as Spark jobs, and passes on to the run what they report. */
final class StageLauncher {
  /** A task's report, and as many of its pages as came with it. */
  record Outcome(int task, TaskResult result, List<byte[]> pages) {}

  private final SparkJobs jobs;
  private final StageRdd<TaskAssignment> stageRdd;
  private final StageDescriptor stage;
  private final ExecutionContext run;
  private final @Nullable ExecutionPlugins plugins;
  private final ProgressTracker progressTracker;

  StageLauncher(
      SparkJobs jobs,
      StageRdd<TaskAssignment> stageRdd,
      StageDescriptor stage,
      ExecutionContext run,
      @Nullable ExecutionPlugins plugins) {
    this.jobs = jobs;
    this.stageRdd = stageRdd;
    this.stage = stage;
    this.run = run;
    this.plugins = plugins;
    this.progressTracker =
        run.newGauge(IntStream.range(0, stageRdd.size()).boxed().flatMap(this::splitsOf).toList());
  }

  StageRdd<TaskAssignment> stageRdd() {
    return stageRdd;
  }

  StageDescriptor stage() {
    return stage;
  }

  private Stream<Split> splitsOf(int task) {
    return stageRdd.assignment(task).pieces().stream().map(TaskAssignment.Piece::split);
  }

  /**
   * Runs up to {@code count} tasks from one on. Each brings pages while they are below {@code
   * pageBytes}.
   */
  List<Outcome> run(int from, int count, long pageBytes) {
    List<Integer> wave = IntStream.range(from, stageRdd.size()).limit(count).boxed().toList();
    Outcome[] outcomes = new Outcome[wave.size()];
    jobs.await(
        stageRdd,
        wave,
        new FetchRequest(0, pageBytes),
        run,
        (place, parcels) -> {
          TaskResult result = TaskResult.of(parcels.get(0));
          if (result.result() instanceof Diagnostic failure) {
            throw failure.toException();
          }
          outcomes[place] = new Outcome(from + place, result, parcels.subList(1, parcels.size()));
          progressTracker.finish(splitsOf(from + place).toList(), result.rowsRead());
        });
    // In the order of the tasks, so that warnings have the same examples every time.
    Stream.of(outcomes).map(Outcome::result).forEach(this::takeIn);
    return List.of(outcomes);
  }

  /** More of the pages that a task has kept, after the first {@code skipped}. */
  List<byte[]> morePages(int task, int skipped, long pageBytes) {
    List<byte[]> pages = new ArrayList<>();
    jobs.await(
        stageRdd,
        List.of(task),
        new FetchRequest(1 + skipped, pageBytes),
        run,
        (place, parcels) -> pages.addAll(parcels));
    return pages;
  }

  private void takeIn(TaskResult result) {
    run.badValues().addAll(result.badValues());
    run.noteSpilledElsewhere(result.spilledBytes());
    Streams.forEachPair(stage.counters().stream(), result.counts().stream(), LongAdder::add);
    if (plugins != null && result.warnings() != null) {
      plugins.backEnd().warnings().addAll(result.warnings());
    }
  }

  /** Frees the pages that the tasks have kept. */
  void release() {
    jobs.free(() -> stageRdd.unpersist(/* blocking= */ false));
  }
}
