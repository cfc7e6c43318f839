package dev.duroc.spark.driver;

import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.Gauge;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import dev.duroc.spark.data.Tasks;
import dev.duroc.spark.executor.Assignment;
import dev.duroc.spark.executor.Report;
import dev.duroc.spark.executor.Work;
import dev.duroc.udf.RunPlugins;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs tasks of one stage as Spark jobs, and passes on to the run what they report. */
final class Launch {
  /** A task's report, and as many of its pages as came with it. */
  record Outcome(int task, Report report, List<byte[]> pages) {}

  private final Jobs jobs;
  private final Tasks<Assignment> tasks;
  private final Work work;
  private final RunContext run;
  private final @Nullable RunPlugins plugins;
  private final Gauge gauge;

  Launch(
      Jobs jobs, Tasks<Assignment> tasks, Work work, RunContext run, @Nullable RunPlugins plugins) {
    this.jobs = jobs;
    this.tasks = tasks;
    this.work = work;
    this.run = run;
    this.plugins = plugins;
    this.gauge =
        run.newGauge(IntStream.range(0, tasks.size()).boxed().flatMap(this::splitsOf).toList());
  }

  Tasks<Assignment> tasks() {
    return tasks;
  }

  Work work() {
    return work;
  }

  private Stream<Split> splitsOf(int task) {
    return tasks.assignment(task).pieces().stream().map(Assignment.Piece::split);
  }

  /**
   * Runs up to {@code count} tasks from one on. Each brings pages while they are below {@code
   * pageBytes}.
   */
  List<Outcome> run(int from, int count, long pageBytes) {
    List<Integer> wave = IntStream.range(from, tasks.size()).limit(count).boxed().toList();
    Outcome[] outcomes = new Outcome[wave.size()];
    jobs.await(
        tasks,
        wave,
        new Fetch(0, pageBytes),
        run,
        (place, parcels) -> {
          Report report = Report.of(parcels.get(0));
          if (report.result() instanceof Diagnostic failure) {
            throw failure.toException();
          }
          outcomes[place] = new Outcome(from + place, report, parcels.subList(1, parcels.size()));
          gauge.finish(splitsOf(from + place).toList(), report.rowsRead());
        });
    // In the order of the tasks, so that warnings have the same examples every time.
    Stream.of(outcomes).map(Outcome::report).forEach(this::takeIn);
    return List.of(outcomes);
  }

  /** More of the pages that a task has kept, after the first {@code skipped}. */
  List<byte[]> morePages(int task, int skipped, long pageBytes) {
    List<byte[]> pages = new ArrayList<>();
    jobs.await(
        tasks,
        List.of(task),
        new Fetch(1 + skipped, pageBytes),
        run,
        (place, parcels) -> pages.addAll(parcels));
    return pages;
  }

  private void takeIn(Report report) {
    run.badValues().addAll(report.badValues());
    run.noteSpilledElsewhere(report.spilledBytes());
    Streams.forEachPair(work.counters().stream(), report.counts().stream(), LongAdder::add);
    if (plugins != null && report.warnings() != null) {
      plugins.warnings().addAll(report.warnings());
    }
  }

  /** Frees the pages that the tasks have kept. */
  void release() {
    jobs.free(() -> tasks.unpersist(/* blocking= */ false));
  }
}
