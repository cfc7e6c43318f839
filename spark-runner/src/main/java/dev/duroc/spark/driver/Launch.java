package dev.duroc.spark.driver;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Faults;
import dev.duroc.runtime.Gauge;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import dev.duroc.spark.data.Parcel;
import dev.duroc.spark.data.Tasks;
import dev.duroc.spark.executor.Assignment;
import dev.duroc.spark.executor.Report;
import dev.duroc.spark.executor.Work;
import dev.duroc.udf.RunPlugins;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.spark.FutureAction;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Runs tasks of one stage as Spark jobs, and passes on to the run what they report. */
final class Launch {
  private static final long WAIT_MILLIS = 20;

  /** A task's report, and as many of its pages as came with it. */
  record Outcome(int task, Report report, List<byte[]> pages) {}

  private final Tasks<Assignment> tasks;
  private final Work work;
  private final RunContext run;
  private final @Nullable RunPlugins plugins;
  private final Gauge gauge;

  Launch(Tasks<Assignment> tasks, Work work, RunContext run, @Nullable RunPlugins plugins) {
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
    List<Object> wave =
        IntStream.range(from, tasks.size()).limit(count).<Object>mapToObj(task -> task).toList();
    Outcome[] outcomes = new Outcome[wave.size()];
    await(
        wave,
        new Fetch(0, pageBytes),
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
    await(
        List.of(task),
        new Fetch(1 + skipped, pageBytes),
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

  /** Spark gives the result of just one attempt at each task, however many it made. */
  private void await(List<Object> wave, Fetch fetch, BiConsumer<Integer, List<byte[]>> reader) {
    BlockingQueue<Map.Entry<Integer, List<byte[]>>> results = new LinkedBlockingQueue<>();
    SparkContext context = tasks.context();
    if (context.isStopped()) {
      throw failure(new IllegalStateException("the cluster has ended the application"));
    }
    context.setInterruptOnCancel(true);
    FutureAction<BoxedUnit> job =
        context.submitJob(
            tasks,
            fetch,
            Tasks.seq(wave),
            (place, parcels) -> {
              results.add(Map.entry((Integer) place, parcels));
              return BoxedUnit.UNIT;
            },
            () -> BoxedUnit.UNIT);
    int left = wave.size();
    try {
      while (left > 0) {
        run.checkCancelled();
        Map.Entry<Integer, List<byte[]>> result = results.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
        if (result != null) {
          reader.accept(result.getKey(), result.getValue());
          left--;
        } else if (job.isCompleted() && job.value().get().isFailure()) {
          throw failure(job.value().get().failed().get());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Faults.cancelled();
    } finally {
      if (left > 0) {
        job.cancel();
      }
    }
  }

  /** The task's own account of its failure, if it could give one. */
  private static DurocException failure(Throwable thrown) {
    for (DurocException own :
        Iterables.filter(Throwables.getCausalChain(thrown), DurocException.class)) {
      return own;
    }
    DurocException failure =
        Diagnostic.error(ErrorCode.IO, "Spark could not finish a stage")
            .because(
                Objects.toString(thrown.getMessage(), "")
                    .lines()
                    .findFirst()
                    .orElse(thrown.toString()))
            .fix(
                "the executors' logs say more; one that is lost again and again may need more `spark.executor.memory`")
            .toException();
    failure.initCause(thrown);
    return failure;
  }

  /** Takes one of a task's parcels, and more until they have some size. */
  private static final class Fetch
      extends AbstractFunction1<scala.collection.Iterator<Tuple2<int[], byte[]>>, List<byte[]>>
      implements Serializable {
    private static final long serialVersionUID = 1;

    private final int skipped;
    private final long bytes;

    Fetch(int skipped, long bytes) {
      this.skipped = skipped;
      this.bytes = bytes;
    }

    @Override
    public List<byte[]> apply(scala.collection.Iterator<Tuple2<int[], byte[]>> pairs) {
      Iterator<Parcel> parcels = Tasks.parcels(pairs);
      Iterators.advance(parcels, skipped);
      List<byte[]> taken = new ArrayList<>();
      taken.add(parcels.next().page());
      for (long size = 0; size < bytes && parcels.hasNext(); ) {
        taken.add(parcels.next().page());
        size += Util.last(taken).length;
      }
      return taken;
    }
  }
}
