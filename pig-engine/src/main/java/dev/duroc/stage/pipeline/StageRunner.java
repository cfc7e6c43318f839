package dev.duroc.stage.pipeline;

import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.hash.ShuffleWriter;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Runs pipelines into exchanges, and starts new pipelines that read the results. */
public final class StageRunner {
  /**
   * Large enough to amortise a task's start-up, and small enough for its hash table to stay in
   * cache.
   */
  private static final long TASK_BYTES = 4 << 20;

  private final ExecutionContext run;

  private final Consumer<Runnable> runner;

  /** Each stage is passed to {@code runner}, which may time it or skip it. */
  public StageRunner(ExecutionContext run, Consumer<Runnable> runner) {
    this.runner = runner;
    this.run = run;
  }

  public ExecutionContext run() {
    return run;
  }

  /** Returns the number of bytes per task: {@code usual}, unless the workers need larger tasks. */
  private long taskBytes(long usual, long totalBytes) {
    return Math.max(usual, run.workers().minTaskBytes(totalBytes));
  }

  private long smallTaskBytes() {
    return Math.min(TASK_BYTES, run.budget().workingBytes() / 4);
  }

  /** Splits a sorted exchange into key ranges, each of which one task merges. */
  public List<Split> splitKeys(SortedExchange sorted) {
    return splitKeys(sorted, key -> key);
  }

  /**
   * Splits a sorted exchange into key ranges, keeping keys with the same {@code prefix} together.
   */
  public List<Split> splitKeys(SortedExchange sorted, UnaryOperator<Bytes> prefix) {
    return sorted.split(taskBytes(4 * smallTaskBytes(), sorted.bytes()), prefix);
  }

  public PartitionedExchange newPartitions(boolean hasKeys) {
    int count = hasKeys ? PartitionedExchange.PARTITIONS : 1;
    return run.newExchange((id, store) -> new PartitionedExchange(id, store, count));
  }

  public SortedExchange newSorted() {
    return run.newExchange(SortedExchange::new);
  }

  /** Runs a pipeline whose sink writes to an exchange. */
  public void run(PipelineBuilder pipeline, RowConsumer sink) {
    run(pipeline, sink, Stage.ALL_ROWS);
  }

  private void run(PipelineBuilder pipeline, RowConsumer sink, long rowsWanted) {
    try {
      runner.accept(
          () -> {
            try (Job job = run.start(pipeline.into(sink, rowsWanted))) {
              job.await();
              run.endStage();
            }
          });
    } finally {
      pipeline.inputs().forEach(run::release);
    }
  }

  /**
   * Generates the construction of a task's writer to an exchange, and a call to its {@code finish}
   * method after the last row.
   */
  public static Expression newSink(
      CodeBlock block, Class<?> type, Exchange exchange, Expression... more) {
    List<Expression> arguments =
        new ArrayList<>(
            List.of(ClassBuilder.TASK, idOf(exchange, ExchangeHandle.Role.WRITES, block.code())));
    arguments.addAll(List.of(more));
    Expression sink = block.code().newObject(type, arguments.toArray(new Expression[0]));
    block.code().newPhase().call(sink, "finish");
    return sink;
  }

  /** Materialises a pipeline, and returns a pipeline that reads the same rows in the same order. */
  public PipelineBuilder buffer(PipelineBuilder pipeline, RowPacker packer) {
    return readInOrder(gather(pipeline, packer, Stage.ALL_ROWS), 0, packer);
  }

  /** Reads an exchange that has one partition, starting at segment {@code first}. */
  public PipelineBuilder readInOrder(PartitionedExchange exchange, int first, RowPacker packer) {
    long bytes = taskBytes(2 * TASK_BYTES, exchange.bytes(0, 1));
    return read(exchange, splitSegments(exchange, first, bytes), packer);
  }

  /** Reads all the rows of an exchange, whatever its partitions. */
  public PipelineBuilder readAll(PartitionedExchange exchange, RowPacker packer) {
    return exchange.partitionCount() == 1
        ? readInOrder(exchange, 0, packer)
        : read(exchange, splitPartitions(exchange, List.of()), packer);
  }

  /** Reads all of an exchange that has one partition, in one task. */
  public static PipelineBuilder readInOneTask(PartitionedExchange exchange, RowPacker packer) {
    return read(exchange, List.of(new Split.Segments(0, exchange.segmentSizes().size())), packer);
  }

  /** Returns splits of about {@code targetBytes} for an exchange that has one partition. */
  public static List<Split> splitSegments(
      PartitionedExchange exchange, int first, long targetBytes) {
    List<Long> sizes = exchange.segmentSizes();
    List<Split> splits = new ArrayList<>();
    int from = first;
    long bytes = 0;
    for (int to = first + 1; to <= sizes.size(); to++) {
      bytes += sizes.get(to - 1);
      if (bytes >= targetBytes || to == sizes.size()) {
        splits.add(new Split.Segments(from, to));
        from = to;
        bytes = 0;
      }
    }
    return splits;
  }

  /**
   * Runs a pipeline into a new exchange with one partition, until that has at least the first
   * {@code rowsWanted} rows.
   */
  public PartitionedExchange gather(PipelineBuilder pipeline, RowPacker packer, long rowsWanted) {
    PartitionedExchange exchange = newPartitions(false);
    append(pipeline, packer, rowsWanted, exchange);
    return exchange;
  }

  /** Like {@link #gather}, but appends to an existing exchange. */
  public void append(
      PipelineBuilder pipeline, RowPacker packer, long rowsWanted, PartitionedExchange exchange) {
    run(pipeline, (block, row) -> addInOrder(packer.pack(row, block), exchange, block), rowsWanted);
  }

  /** Adds the content of a {@link ByteArrayBuilder} to an exchange that has one partition. */
  public static void addInOrder(Expression payload, PartitionedExchange exchange, CodeBlock block) {
    block.call(
        newSink(block, ShuffleWriter.class, exchange),
        "add",
        block.code().newObject(Slice.class),
        RowPacker.slice(payload));
  }

  /** Returns a pipeline that reads the rows in the payloads of an exchange's records. */
  public static PipelineBuilder read(Exchange exchange, List<Split> splits, RowPacker packer) {
    return read(exchange, ExchangeHandle.Role.READS, splits, packer);
  }

  public static PipelineBuilder read(
      Exchange exchange, ExchangeHandle.Role role, List<Split> splits, RowPacker packer) {
    PipelineBuilder.Source source =
        (block, next) -> {
          Expression records =
              block.toVariable(
                  Expressions.call(ClassBuilder.TASK, "read", idOf(exchange, role, block.code())));
          CodeBlock each = PipelineBuilder.consumeAll(records, block);
          next.accept(each, packer.unpack(Expressions.call(records, "payload"), each));
        };
    return PipelineBuilder.from(source, splits).reading(exchange);
  }

  /** Opens the task's split of an exchange. */
  public static Expression records(Exchange exchange, ClassBuilder code) {
    return Expressions.call(
        ClassBuilder.TASK, "read", idOf(exchange, ExchangeHandle.Role.READS, code));
  }

  public static Expression idOf(Exchange exchange, ExchangeHandle.Role role, ClassBuilder code) {
    ExchangeHandle handle = new ExchangeHandle(exchange.id(), exchange.kind(), role);
    return Expressions.call(code.constant(ExchangeHandle.class, handle), "exchange");
  }

  /**
   * Returns splits for reading co-partitioned exchanges. Small partitions are coalesced, and a
   * partition of {@code held} that is too large for one task's hash table is divided into
   * sub-partitions.
   */
  public List<Split> splitPartitions(PartitionedExchange held, List<PartitionedExchange> streamed) {
    List<Split> splits = new ArrayList<>();
    int count = held.partitionCount();
    long total = held.bytes(0, count) + streamed.stream().mapToLong(it -> it.bytes(0, count)).sum();
    long target = Math.min(run.budget().workingBytes() / 4, taskBytes(TASK_BYTES, total));
    int from = 0;
    long heldBytes = 0;
    long allBytes = 0;
    for (int to = 1; to <= count; to++) {
      heldBytes += held.bytes(to - 1, to);
      allBytes += held.bytes(to - 1, to);
      for (PartitionedExchange other : streamed) {
        allBytes += other.bytes(to - 1, to);
      }
      if (allBytes >= target || to == count) {
        // A hash table takes about twice the space of its records. One key cannot be divided.
        long divisible = heldBytes - held.skewedKeys(from, to, run).bytes();
        int subPartitionCount =
            count == 1 ? 1 : Math.toIntExact(1 + 2 * divisible / run.budget().workingBytes());
        for (int subPartition = 0; subPartition < subPartitionCount; subPartition++) {
          splits.add(new Split.Partitions(from, to, subPartition, subPartitionCount));
        }
        from = to;
        heldBytes = 0;
        allBytes = 0;
      }
    }
    return splits;
  }
}
