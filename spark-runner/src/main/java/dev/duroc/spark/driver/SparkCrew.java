package dev.duroc.spark.driver;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.duroc.algebra.Pipe;
import dev.duroc.cluster.Crew;
import dev.duroc.cluster.Errand;
import dev.duroc.command.StreamCommands;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.Census;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.Program;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.spark.data.Origin;
import dev.duroc.spark.data.Tasks;
import dev.duroc.spark.executor.Budgets;
import dev.duroc.spark.executor.Terms;
import dev.duroc.spark.executor.Work;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Inputs;
import dev.duroc.udf.Hosting;
import dev.duroc.udf.Kit;
import dev.duroc.udf.RunPlugins;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/** Runs the stages of one run on Spark. */
public final class SparkCrew implements Crew {
  /** Several, so that all of them finish at about the same time. */
  private static final int TASKS_PER_CORE = 4;

  /** Past this a task is long enough, and more to lose with its executor. */
  private static final long LARGE_TASK_BYTES = 256 << 20;

  private final SparkContext context;
  private final Hosting hosting;
  private final @Nullable RunPlugins plugins;
  private final UUID id = UUID.randomUUID();
  private final Jobs jobs;
  private final Baggage baggage;
  private final Map<Integer, Holding> holdings = new ConcurrentHashMap<>();

  public SparkCrew(SparkContext context, Hosting hosting, @Nullable RunPlugins plugins) {
    this.context = context;
    this.hosting = hosting;
    this.plugins = plugins;
    this.jobs = new Jobs(context);
    this.baggage = new Baggage(context, hosting.storage());
  }

  @Override
  public @Nullable RunPlugins plugins() {
    return plugins;
  }

  @Override
  public MemoryBudget budget(MemoryBudget here) {
    return Budgets.expected(context);
  }

  @Override
  public long leastTaskBytes(long totalBytes) {
    return Math.min(LARGE_TASK_BYTES, totalBytes / fullWave());
  }

  private int fullWave() {
    return TASKS_PER_CORE * context.defaultParallelism();
  }

  @Override
  public Job start(Stage stage, RunContext run) {
    Launch launch = prepare(stage, run, null);
    launch.tasks().persist(StorageLevel.DISK_ONLY());
    Optional<Port> sink = launch.work().sink();
    if (sink.isEmpty()) {
      return new ResultJob(launch, fullWave());
    }
    fill(run.exchange(sink.get().exchange(), Exchange.class), launch);
    return Job.ENDED;
  }

  /** Under a LIMIT it starts with a few tasks, and runs more only while rows are wanting. */
  private void fill(Exchange sink, Launch launch) {
    Holding holding = holding(sink.id());
    holding.keep(launch);
    List<Origin> outputs = launch.tasks().outputs();
    long rowsWanted = launch.work().rowsWanted();
    long rows = 0;
    for (int done = 0; done < outputs.size() && rows < rowsWanted; ) {
      int wave = rowsWanted == Stage.ALL_ROWS ? outputs.size() : 1 + 3 * done;
      for (Launch.Outcome outcome : launch.run(done, wave, 0)) {
        Census census = requireNonNull(outcome.report().census());
        sink.note(census);
        holding.add(outputs.get(done++), census);
        rows += census.rows();
      }
    }
  }

  @Override
  @SuppressWarnings("unchecked") // Each result is the errand's.
  public <T extends Serializable> List<T> run(Stage stage, RunContext run, Errand<T> errand) {
    Launch launch = prepare(stage, run, errand);
    return launch.tasks().size() == 0
        ? List.of()
        : launch.run(0, launch.tasks().size(), 0).stream()
            .map(outcome -> (T) requireNonNull(outcome.report().result()))
            .toList();
  }

  private Launch prepare(Stage stage, RunContext run, @Nullable Errand<?> errand) {
    run.checkCancelled();
    Kit kit = plugins == null ? null : plugins.kit();
    Terms terms = terms(run);
    ImmutableList<Program> programs =
        stage.branches().stream().map(Stage.Branch::program).collect(toImmutableList());
    pack(stage, run.inputs());
    if (!context.isLocal()) {
      terms.siteFiles().forEach(baggage::addConfiguration);
      codeOf(programs, kit).forEach(baggage::addCode);
    }
    Work work =
        new Work(terms, programs, stage.rowsWanted(), stage.seed(), baggage.bundles(), kit, errand);
    return new Launch(
        jobs, new Tasks<>(context, Wiring.of(stage, this::holding, run), work), work, run, plugins);
  }

  private void pack(Stage stage, Inputs inputs) {
    for (Stage.Branch branch : stage.branches()) {
      for (Split.InFile split : Iterables.filter(branch.splits(), Split.InFile.class)) {
        if (inputs.isPrivate(split.range().file())) {
          baggage.addInput(split.range().file(), inputs);
        }
      }
    }
  }

  private Stream<FilePath> codeOf(List<Program> programs, @Nullable Kit kit) {
    Stream<FilePath> ofCommands =
        programs.stream()
            .flatMap(program -> program.constantsOf(Pipe.Command.class))
            .flatMap(command -> StreamCommands.localFiles(command, hosting).stream());
    return kit == null
        ? ofCommands
        : Streams.concat(ofCommands, kit.classPath().stream(), kit.files().stream());
  }

  private Terms terms(RunContext run) {
    return new Terms(
        id,
        run.clock(),
        hosting.gate(),
        ImmutableMap.copyOf(hosting.settings().get()),
        hosting.siteFiles().stream()
            .map(file -> FilePath.of(file.toPath()))
            .collect(toImmutableList()),
        hosting.directory().get(),
        hosting.localDirectory(),
        context.isLocal() ? ImmutableMap.copyOf(hosting.environment()) : null);
  }

  private Holding holding(int exchange) {
    return holdings.computeIfAbsent(exchange, unused -> new Holding(jobs));
  }

  @Override
  public void release(Exchange exchange) {
    Holding holding = holdings.remove(exchange.id());
    if (holding != null) {
      holding.release();
    }
  }

  @Override
  public void close() {
    Work.forget(id);
    jobs.free(baggage::release);
    jobs.freeShuffles();
  }
}
