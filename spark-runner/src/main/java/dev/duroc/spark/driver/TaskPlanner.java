package dev.duroc.spark.driver;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.spark.executor.TaskAssignment;
import dev.duroc.spark.shuffle.PagePartition;
import dev.duroc.spark.shuffle.StageRdd;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** Makes Spark tasks of a stage's splits, and connects each to the pages that it reads. */
final class TaskPlanner {
  /** What it costs to open a file, in the bytes that could be read meanwhile. */
  private static final long BYTES_TO_OPEN = 16 << 10;

  /** Less than this is not worth a Spark task, nor a part file, of its own. */
  private static final long SMALL_BYTES = 1 << 20;

  private final IntFunction<ExchangeLocation> holdings;
  private final ExecutionContext run;
  private final List<StageRdd.Plan<TaskAssignment>> plans = new ArrayList<>();
  private final int splitCount;
  private final long fileBytesPerTask;

  /** The splits of files that wait to share a task, with their size and what they consult. */
  private final List<TaskAssignment.Piece> waiting = new ArrayList<>();

  private final Set<ExchangeHandle> consulted = new LinkedHashSet<>();
  private long waitingBytes;
  private int nextTask;

  private TaskPlanner(Stage stage, IntFunction<ExchangeLocation> holdings, ExecutionContext run) {
    this.holdings = holdings;
    this.run = run;
    List<Split> splits = stage.branches().stream().flatMap(it -> it.splits().stream()).toList();
    this.splitCount = splits.size();
    this.fileBytesPerTask =
        Math.max(
            Math.min(SMALL_BYTES, run.budget().workingBytes()),
            run.workers().leastTaskBytes(splits.stream().mapToLong(TaskPlanner::costOf).sum()));
  }

  static List<StageRdd.Plan<TaskAssignment>> of(
      Stage stage, IntFunction<ExchangeLocation> holdings, ExecutionContext run) {
    TaskPlanner taskPlanner = new TaskPlanner(stage, holdings, run);
    for (int program = 0; program < stage.branches().size(); program++) {
      taskPlanner.add(program, stage.branches().get(program));
    }
    taskPlanner.endTaskOfFiles();
    return taskPlanner.plans;
  }

  /** A loader that knows no sizes, as of a database, has cut its input where it saw fit. */
  private static long costOf(Split split) {
    return split instanceof Split.OfLoader && split.bytes() == 0
        ? Integer.MAX_VALUE
        : BYTES_TO_OPEN + split.bytes();
  }

  private void add(int program, Stage.Branch branch) {
    List<ExchangeHandle> ports =
        branch.source().constantsOf(ExchangeHandle.class).distinct().toList();
    List<ExchangeHandle> tables =
        ports.stream().filter(handle -> handle.role() == ExchangeHandle.Role.CONSULTS).toList();
    List<ExchangeHandle> read =
        ports.stream()
            .filter(
                handle ->
                    handle.role() == ExchangeHandle.Role.READS
                        || handle.role() == ExchangeHandle.Role.STREAMS)
            .toList();
    if (read.isEmpty()) {
      branch.splits().forEach(split -> addFile(new TaskAssignment.Piece(program, split), tables));
    } else if (!branch.splits().isEmpty()) {
      endTaskOfFiles();
      addExchanges(program, branch.splits(), read, tables);
    }
  }

  private void addFile(TaskAssignment.Piece piece, List<ExchangeHandle> tables) {
    if (waitingBytes + costOf(piece.split()) > fileBytesPerTask) {
      endTaskOfFiles();
    }
    waiting.add(piece);
    waitingBytes += costOf(piece.split());
    consulted.addAll(tables);
  }

  private void endTaskOfFiles() {
    if (!waiting.isEmpty()) {
      addTask(waiting, List.of(), List.of(), consulted);
      waiting.clear();
      consulted.clear();
      waitingBytes = 0;
    }
  }

  private void addExchanges(
      int program, List<Split> splits, List<ExchangeHandle> read, List<ExchangeHandle> tables) {
    List<Integer> tasks =
        read.stream()
            .filter(
                handle ->
                    handle.role() == ExchangeHandle.Role.STREAMS
                        && handle.kind() == Exchange.Kind.HASHED)
            .findAny()
            .map(handle -> dealt(holdings.apply(handle.exchange()), splits))
            .orElse(Collections.nCopies(splits.size(), 1));
    List<List<List<PagePartition>>> origins =
        read.stream()
            .map(handle -> holdings.apply(handle.exchange()).serve(handle, splits, tasks))
            .toList();
    int next = 0;
    for (int split = 0; split < splits.size(); split++) {
      for (int turn = 0; turn < tasks.get(split); turn++) {
        int task = next++;
        addTask(
            List.of(new TaskAssignment.Piece(program, splits.get(split))),
            read,
            Lists.transform(origins, it -> it.get(task)),
            tables);
      }
    }
  }

  /**
   * The rows that a join streams past a heavy key are shared by tasks that each hold its matches.
   */
  private List<Integer> dealt(ExchangeLocation streamed, List<Split> splits) {
    long fair =
        Math.max(run.budget().workingBytes() / 4, run.workers().leastTaskBytes(streamed.bytes()));
    return streamed.tasksFor(splits, fair);
  }

  private void addTask(
      List<TaskAssignment.Piece> pieces,
      List<ExchangeHandle> read,
      List<List<PagePartition>> origins,
      Collection<ExchangeHandle> tables) {
    List<List<PagePartition>> inputs = new ArrayList<>(origins);
    tables.forEach(table -> inputs.add(holdings.apply(table.exchange()).whole(splitCount)));
    TaskAssignment assignment =
        new TaskAssignment(
            nextTask,
            ImmutableList.copyOf(pieces),
            ImmutableList.copyOf(Iterables.concat(read, tables)));
    plans.add(new StageRdd.Plan<>(assignment, inputs, hostsOf(pieces)));
    nextTask += pieces.size();
  }

  /** The hosts that have more than half as much of some pieces as the best one has. */
  private static List<String> hostsOf(List<TaskAssignment.Piece> pieces) {
    Map<String, Long> bytes = new LinkedHashMap<>();
    for (TaskAssignment.Piece piece : pieces) {
      piece.split().hosts().forEach(host -> bytes.merge(host, costOf(piece.split()), Long::sum));
    }
    long most = bytes.values().stream().reduce(0L, Long::max);
    return List.copyOf(Maps.filterValues(bytes, held -> 2 * held > most).keySet());
  }
}
