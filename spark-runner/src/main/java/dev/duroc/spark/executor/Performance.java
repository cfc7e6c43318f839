package dev.duroc.spark.executor;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.cluster.Errand;
import dev.duroc.command.StreamCommands;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Faults;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.runtime.Cancellation;
import dev.duroc.runtime.Census;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.ThreadJob;
import dev.duroc.runtime.Workers;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.spark.data.Parcel;
import dev.duroc.udf.RunPlugins;
import dev.duroc.udf.StoreAttempt;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** One attempt at one Spark task. All that it opens is closed when Spark has taken its parcels. */
final class Performance {
  private static final Lingering<Outpost> OUTPOSTS = new Lingering<>();

  /** The small sides of joins, each fetched once for all the executor's tasks. */
  private static final Lingering<Arrivals> TABLES = new Lingering<>();

  private final Work work;
  private final Assignment assignment;
  private final TaskContext context;
  private final Outpost outpost;
  private final @Nullable RunPlugins plugins;
  private final Cancellation cancellation = new Cancellation();
  private final RunContext run;
  private final Map<Integer, Arrivals> exchanges = new HashMap<>();
  private final Claim claim;

  Performance(Work work, Assignment assignment, TaskContext context) {
    this.work = work;
    this.assignment = assignment;
    this.context = context;
    Terms terms = work.terms();
    claim = new Claim(context);
    outpost = OUTPOSTS.lease(new Lingering.Key(terms.run(), 0), context, () -> newOutpost(work));
    outpost.unpack(work.bundles());
    plugins = work.kit() == null ? null : outpost.plugins(work.kit());
    run =
        new RunContext(
            outpost,
            terms.clock(),
            Budgets.here(),
            Outpost.scratchDirectory(),
            plugins,
            new StreamCommands(outpost.hosting(), cancellation),
            Workers.THREADS);
  }

  private static Outpost newOutpost(Work work) {
    if (work.kit() != null) {
      // The last run's code may have files of the same names in the working directory.
      OUTPOSTS.closeIdle(key -> true);
    }
    return new Outpost(work.terms(), work.bundles());
  }

  static void forget(UUID run) {
    TABLES.closeIdle(key -> key.run().equals(run));
    OUTPOSTS.closeIdle(key -> key.run().equals(run));
  }

  /** The task's report, and then its pages. */
  Iterator<Parcel> run(List<Iterable<Parcel>> inputs) {
    context.addTaskCompletionListener((TaskCompletionListener) ended -> close());
    Errand<?> errand = work.errand();
    if (errand != null && !errand.isRepeatable()) {
      // A speculative attempt ends here, and leaves the task to the first.
      claim.take();
    }
    // A failure to fetch must reach Spark as it is, to have what was lost made again.
    for (int i = 0; i < inputs.size(); i++) {
      receive(assignment.ports().get(i), inputs.get(i));
    }
    List<LongAdder> counters = work.counters();
    counters.forEach(LongAdder::reset);
    if (errand != null) {
      return List.of(report(0, null, runErrand(errand))).iterator();
    }
    Optional<Exchange> sink = work.sink().map(port -> open(port, List.of()));
    Exchange.Written written =
        perform(job -> sink.isPresent() ? written(job, sink.get()) : sent(job));
    double phase = new SplittableRandom(assignment.firstTask()).nextDouble();
    Census census = sink.isPresent() ? Census.of(written, phase) : null;
    List<List<Page>> lanes = written.lanes();
    Iterator<Iterator<Parcel>> parcels =
        Iterators.transform(
            IntStream.range(0, lanes.size()).iterator(),
            lane ->
                Iterators.transform(
                    lanes.get(lane).iterator(), page -> new Parcel(lane, page.read())));
    Parcel report = report(lanes.stream().mapToInt(List::size).sum(), census, null);
    return Iterators.concat(List.of(report).iterator(), Iterators.concat(parcels));
  }

  private void receive(Port port, Iterable<Parcel> parcels) {
    if (port.role() != Port.Role.CONSULTS) {
      open(port, parcels);
      return;
    }
    Supplier<Arrivals> fetch =
        () -> {
          TABLES.closeIdle(key -> true);
          return Arrivals.of(port, parcels, run.budget());
        };
    run.borrow(
        TABLES
            .lease(new Lingering.Key(work.terms().run(), port.exchange()), context, fetch)
            .exchange());
  }

  /** A recursion writes to the exchange that it reads, which is then open already. */
  @CanIgnoreReturnValue
  private Exchange open(Port port, Iterable<Parcel> parcels) {
    Exchange exchange =
        exchanges
            .computeIfAbsent(port.exchange(), id -> Arrivals.of(port, parcels, run.budget()))
            .exchange();
    run.borrow(exchange);
    return exchange;
  }

  private static Exchange.Written written(Job job, Exchange sink) {
    job.await();
    return sink.written();
  }

  private Exchange.Written sent(Job job) {
    PageStore store = run.newPageStore();
    context.addTaskCompletionListener((TaskCompletionListener) ended -> store.close());
    List<Page> chunks = new ArrayList<>();
    for (byte[] chunk = job.nextChunk(); chunk != null; chunk = job.nextChunk()) {
      chunks.add(store.keep(chunk));
    }
    return new Exchange.Written(List.of(chunks), 0);
  }

  private Serializable runErrand(Errand<?> errand) {
    int number = context.stageAttemptNumber() << Short.SIZE | context.attemptNumber();
    if (number > 0 && !errand.isRepeatable()) {
      throw Diagnostic.error(ErrorCode.IO, "a task of this STORE was lost, and is not tried again")
          .because("its storer writes no files, so the rows that it had written would come twice")
          .fix("remove what was written, and run the STORE again")
          .toException();
    }
    StoreAttempt id = new StoreAttempt(context.partitionId(), number, claim::commit);
    try {
      return perform(
          job -> errand.run(job, new Errand.Attempt(id, outpost.hosting().storage(), plugins)));
    } catch (DurocException e) {
      if (errand.isRepeatable()) {
        throw e;
      }
      return e.diagnostic();
    }
  }

  private <T> T perform(Function<Job, T> reader) {
    try (Job job = new ThreadJob(stage(), run, assignment.firstTask()).on(1)) {
      try {
        return reader.apply(job);
      } finally {
        // Closing the job waits for its command, if it has one.
        cancellation.cancel();
      }
    } catch (RuntimeException | Error e) {
      throw Claim.isRefusal(e) ? Faults.explain(e) : forDriver(Faults.explain(e));
    }
  }

  /** The driver may not have the classes of a failure's causes, unless the fault is Duroc's own. */
  private static DurocException forDriver(DurocException failure) {
    Diagnostic diagnostic = failure.diagnostic();
    return switch (diagnostic.code()) {
      case INTERNAL -> failure;
      case OUT_OF_MEMORY ->
          diagnostic.fix("give Spark's executors more, with `spark.executor.memory`").toException();
      default -> diagnostic.toException();
    };
  }

  private Stage stage() {
    ImmutableList<Stage.Branch> branches =
        assignment.pieces().stream()
            .map(
                piece ->
                    new Stage.Branch(
                        work.programs().get(piece.program()),
                        ImmutableList.of(here(piece.split()))))
            .collect(toImmutableList());
    return new Stage(branches, work.rowsWanted(), work.seed());
  }

  /** Only the split's own share or stretches have come, and here each page is a stretch. */
  private Split here(Split split) {
    if (split instanceof Split.Partitions range) {
      return new Split.Partitions(range.from(), range.to(), 0, 1);
    } else if (!(split instanceof Split.Stretches)) {
      return split;
    }
    PartitionedExchange read =
        run.exchange(assignment.ports().get(0).exchange(), PartitionedExchange.class);
    return new Split.Stretches(0, read.stretches().size());
  }

  private Parcel report(int pages, @Nullable Census census, @Nullable Serializable result) {
    return new Report(
            pages,
            census,
            run.progress().map(Progress::rows).orElse(0L),
            run.spilledBytes()
                + exchanges.values().stream().mapToLong(Arrivals::spilledBytes).sum(),
            work.counters().stream().map(LongAdder::sum).collect(toImmutableList()),
            run.badValues(),
            plugins == null ? null : plugins.warnings(),
            result)
        .toParcel();
  }

  private void close() {
    exchanges.values().forEach(Arrivals::close);
    run.close();
  }
}
