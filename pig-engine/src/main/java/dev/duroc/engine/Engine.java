package dev.duroc.engine;

import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.cache.ColumnCache;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.QueryClock;
import dev.duroc.runtime.WorkerPool;
import dev.duroc.stage.RowFunctionCompiler;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/** Executes plans within one memory budget. Thread-safe. */
public final class Engine implements AutoCloseable {
  /** The rest of the heap is left for rows in flight, planning and the garbage collector. */
  private static final double HEAP_FRACTION = 0.5;

  private static final long CACHE_BYTES = Long.getLong("duroc.cache", Long.MAX_VALUE);

  /** The default budget, shared by all engines because they share one heap. */
  private static final MemoryBudget JVM_BUDGET =
      new MemoryBudget(
          Long.getLong("duroc.memory", (long) (Runtime.getRuntime().maxMemory() * HEAP_FRACTION)),
          Runtime.getRuntime().availableProcessors());

  private static final Supplier<ColumnCache> JVM_CACHE = newCache(JVM_BUDGET);
  private static final Set<Engine> OPEN =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private final MemoryBudget budget;
  private final Supplier<ColumnCache> cache;
  private final Set<QueryExecution> openExecutions = ConcurrentHashMap.newKeySet();

  public Engine() {
    this(JVM_BUDGET, JVM_CACHE);
  }

  /** Creates an engine that shares neither memory nor cached columns with others. */
  public Engine(MemoryBudget budget) {
    this(budget, newCache(budget));
  }

  private Engine(MemoryBudget budget, Supplier<ColumnCache> cache) {
    this.budget = budget;
    this.cache = cache;
    OPEN.add(this);
  }

  /** Returns an engine for one of a server's sessions, each of whose queries may use some bytes. */
  public static Engine ofTenant(long bytes) {
    return new Engine(JVM_BUDGET.ofTenant(bytes), JVM_CACHE);
  }

  private static Supplier<ColumnCache> newCache(MemoryBudget budget) {
    return Suppliers.memoize(() -> new ColumnCache(budget, CACHE_BYTES));
  }

  /** Optimises plans from the front ends, to be executed together. No data is read yet. */
  public QueryExecution start(List<RelNode> plans, ExecutionOptions options) {
    QueryExecution execution = new QueryExecution(plans, contextOf(options), options);
    execution.whenClosed(() -> openExecutions.remove(execution));
    openExecutions.add(execution);
    return execution;
  }

  /** See {@link RowFunctionCompiler#compile}. The function holds nothing that needs closing. */
  public TupleFunction compile(RelNode plan, ExecutionOptions options) {
    return RowFunctionCompiler.compile(plan, contextOf(options));
  }

  /** Returns the progress of one of the open executions, if any has started. */
  public Optional<Progress> progress() {
    return openExecutions.stream().flatMap(execution -> execution.progress().stream()).findAny();
  }

  /** Cancels and closes the executions that are still open. */
  @Override
  public void close() {
    openExecutions.forEach(QueryExecution::close);
    if (OPEN.remove(this) && OPEN.isEmpty()) {
      WorkerPool.endIdleThreads();
    }
  }

  private ExecutionContext contextOf(ExecutionOptions options) {
    Path spillDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    ExecutionContext context =
        new ExecutionContext(
            options.inputs(),
            new QueryClock(options.timeZone(), options.sqlClock()),
            options.workers().budget(budget),
            spillDirectory,
            options.plugins(),
            options.commands(),
            options.workers());
    if (options.cachesColumns() && !options.workers().areRemote() && CACHE_BYTES > 0) {
      context.useCache(cache.get());
    }
    return context;
  }
}
