package dev.duroc.engine;

import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.QueryClock;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;

/** Runs plans within one memory budget. Safe to use from several threads. */
public final class Engine implements AutoCloseable {
  /** The rest of the heap is for rows in flight, for planning and for the collector. */
  private static final double SHARE_OF_HEAP = 0.5;

  /** One budget for all engines that ask for no other, because they share one heap. */
  private static final MemoryBudget JVM_BUDGET =
      new MemoryBudget(
          Long.getLong("duroc.memory", (long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP)),
          Runtime.getRuntime().availableProcessors());

  private final MemoryBudget budget;
  private final Set<QueryExecution> openRuns = ConcurrentHashMap.newKeySet();

  public Engine() {
    this(JVM_BUDGET);
  }

  public Engine(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Optimises plans, as their front ends wrote them, to run together. Reads nothing yet. */
  public QueryExecution start(List<RelNode> plans, ExecutionOptions options) {
    List<RelNode> bound = ParameterBinder.bind(plans, options.parameters());
    Path spillDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    ExecutionContext context =
        new ExecutionContext(
            options.inputs(),
            QueryClock.now(options.timeZone()),
            options.workers().budget(budget),
            spillDirectory,
            options.plugins(),
            options.commands(),
            options.workers());
    QueryExecution execution = new QueryExecution(bound, context, options);
    execution.whenClosed(() -> openRuns.remove(execution));
    openRuns.add(execution);
    return execution;
  }

  /** How far one of the open runs has come, if any has started. */
  public Optional<Progress> progress() {
    return openRuns.stream().flatMap(execution -> execution.progress().stream()).findAny();
  }

  /** Stops and closes the runs that are still open. */
  @Override
  public void close() {
    openRuns.forEach(QueryExecution::close);
  }
}
