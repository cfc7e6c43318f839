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

/** Ends flows in exchanges, runs them, and starts new flows from the results. */
public final class StageRunner {
  /**
   * Enough for a task's start-up not to matter, and little enough for its table to stay in cache.
   */
  private static final long TASK_BYTES = 4 << 20;

  private final ExecutionContext run;

  private final Consumer<Runnable> runner;

  /** Each stage is handed to {@code runner}, which may time it, or not run it at all. */
  public StageRunner(ExecutionContext run, Consumer<Runnable> runner) {
    this.runner = runner;
    this.run = run;
  }

  public ExecutionContext run() {
    return run;
  }

  /** How much of some work one task takes, if that would be {@code usual} on one machine. */
  private long taskBytes(long usual, long totalBytes) {
    return Math.max(usual, run.workers().leastTaskBytes(totalBytes));
  }

  private long smallTaskBytes() {
    return Math.min(TASK_BYTES, run.budget().workingBytes() / 4);
  }

  /** The ranges in which tasks merge a sorted exchange. */
  public List<Split> splitKeys(SortedExchange sorted) {
    return splitKeys(sorted, key -> key);
  }

  /** The same, where keys that have the same {@code prefix} must stay together. */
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

  /** Runs a flow whose sink writes to an exchange. */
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

  /** Constructs a task's writer to an exchange, and has it finished when all rows are written. */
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

  /** Runs a flow, and returns one that reads the same rows in the same order. */
  public PipelineBuilder buffer(PipelineBuilder pipeline, RowPacker packer) {
    return readInOrder(gather(pipeline, packer, Stage.ALL_ROWS), 0, packer);
  }

  /** The rows of an exchange that has one partition, from one of its stretches on. */
  public PipelineBuilder readInOrder(PartitionedExchange exchange, int first, RowPacker packer) {
    long bytes = taskBytes(2 * TASK_BYTES, exchange.bytes(0, 1));
    return read(exchange, stretches(exchange, first, bytes), packer);
  }

  /** All of those rows, in one task. */
  public static PipelineBuilder readTogether(PartitionedExchange exchange, RowPacker packer) {
    return read(exchange, List.of(new Split.Stretches(0, exchange.stretches().size())), packer);
  }

  /** Splits of about {@code targetBytes} for an exchange that has one partition. */
  public static List<Split> stretches(PartitionedExchange exchange, int first, long targetBytes) {
    List<Long> sizes = exchange.stretches();
    List<Split> splits = new ArrayList<>();
    int from = first;
    long bytes = 0;
    for (int to = first + 1; to <= sizes.size(); to++) {
      bytes += sizes.get(to - 1);
      if (bytes >= targetBytes || to == sizes.size()) {
        splits.add(new Split.Stretches(from, to));
        from = to;
        bytes = 0;
      }
    }
    return splits;
  }

  /** Runs a flow until its first {@code rowsWanted} rows, at least, are in one partition. */
  public PartitionedExchange gather(PipelineBuilder pipeline, RowPacker packer, long rowsWanted) {
    PartitionedExchange exchange = newPartitions(false);
    append(pipeline, packer, rowsWanted, exchange);
    return exchange;
  }

  /** The same, after the rows that an exchange has already. */
  public void append(
      PipelineBuilder pipeline, RowPacker packer, long rowsWanted, PartitionedExchange exchange) {
    run(pipeline, (block, row) -> addInOrder(packer.pack(row, block), exchange, block), rowsWanted);
  }

  /** Adds what is in a {@link ByteArrayBuilder} to an exchange that has one partition. */
  public static void addInOrder(Expression payload, PartitionedExchange exchange, CodeBlock block) {
    block.call(
        newSink(block, ShuffleWriter.class, exchange),
        "add",
        block.code().newObject(Slice.class),
        RowPacker.slice(payload));
  }

  /** The rows in the payloads of an exchange's records. */
  public static PipelineBuilder read(Exchange exchange, List<Split> splits, RowPacker packer) {
    return read(exchange, ExchangeHandle.Role.READS, splits, packer);
  }

  public static PipelineBuilder read(
      Exchange exchange, ExchangeHandle.Role role, List<Split> splits, RowPacker packer) {
    PipelineBuilder.Source source =
        (block, next) -> {
          Expression records =
              block.keep(
                  Expressions.call(ClassBuilder.TASK, "read", idOf(exchange, role, block.code())));
          CodeBlock each = PipelineBuilder.loopOver(records, block);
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
   * Splits for reading exchanges side by side: small partitions go together, and one of which too
   * much would be {@code held} in a table is shared out.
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
        // A table takes about twice the room of its records. One key cannot be shared out.
        long divisible = heldBytes - held.heavyKeys(from, to, run).bytes();
        int shares =
            count == 1 ? 1 : Math.toIntExact(1 + 2 * divisible / run.budget().workingBytes());
        for (int share = 0; share < shares; share++) {
          splits.add(new Split.Partitions(from, to, share, shares));
        }
        from = to;
        heldBytes = 0;
        allBytes = 0;
      }
    }
    return splits;
  }
}
