package dev.duroc.stage;

import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.row.Buffer;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.hash.Shuffler;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Ends flows in exchanges, runs them, and starts new flows from the results. */
final class Stages {
  /**
   * Enough for a task's start-up not to matter, and little enough for its table to stay in cache.
   */
  private static final long TASK_BYTES = 4 << 20;

  private final RunContext run;

  private final Consumer<Runnable> runner;

  /** Each stage is handed to {@code runner}, which may time it, or not run it at all. */
  Stages(RunContext run, Consumer<Runnable> runner) {
    this.runner = runner;
    this.run = run;
  }

  RunContext run() {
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
  List<Split> splitKeys(SortedExchange sorted) {
    return splitKeys(sorted, key -> key);
  }

  /** The same, where keys that have the same {@code prefix} must stay together. */
  List<Split> splitKeys(SortedExchange sorted, UnaryOperator<Bytes> prefix) {
    return sorted.split(taskBytes(4 * smallTaskBytes(), sorted.bytes()), prefix);
  }

  PartitionedExchange newPartitions(boolean hasKeys) {
    int count = hasKeys ? PartitionedExchange.PARTITIONS : 1;
    return run.newExchange((id, store) -> new PartitionedExchange(id, store, count));
  }

  SortedExchange newSorted() {
    return run.newExchange(SortedExchange::new);
  }

  /** Runs a flow whose sink writes to an exchange. */
  void run(Flow flow, RowConsumer sink) {
    run(flow, sink, Stage.ALL_ROWS);
  }

  private void run(Flow flow, RowConsumer sink, long rowsWanted) {
    try {
      runner.accept(
          () -> {
            try (Job job = run.start(flow.into(sink, rowsWanted))) {
              job.await();
              run.endStage();
            }
          });
    } finally {
      flow.inputs().forEach(run::release);
    }
  }

  /** Constructs a task's writer to an exchange, and has it finished when all rows are written. */
  static Expression newSink(Block block, Class<?> type, Exchange exchange, Expression... more) {
    List<Expression> arguments =
        new ArrayList<>(List.of(ClassBuilder.TASK, idOf(exchange, Port.Role.WRITES, block.code())));
    arguments.addAll(List.of(more));
    Expression sink = block.code().newObject(type, arguments.toArray(new Expression[0]));
    block.code().newPhase().call(sink, "finish");
    return sink;
  }

  /** Runs a flow, and returns one that reads the same rows in the same order. */
  Flow buffer(Flow flow, Packing packing) {
    return readInOrder(gather(flow, packing, Stage.ALL_ROWS), 0, packing);
  }

  /** The rows of an exchange that has one partition, from one of its stretches on. */
  Flow readInOrder(PartitionedExchange exchange, int first, Packing packing) {
    long bytes = taskBytes(2 * TASK_BYTES, exchange.bytes(0, 1));
    return read(exchange, stretches(exchange, first, bytes), packing);
  }

  /** All of those rows, in one task. */
  static Flow readTogether(PartitionedExchange exchange, Packing packing) {
    return read(exchange, List.of(new Split.Stretches(0, exchange.stretches().size())), packing);
  }

  /** Splits of about {@code targetBytes} for an exchange that has one partition. */
  static List<Split> stretches(PartitionedExchange exchange, int first, long targetBytes) {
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
  PartitionedExchange gather(Flow flow, Packing packing, long rowsWanted) {
    PartitionedExchange exchange = newPartitions(false);
    append(flow, packing, rowsWanted, exchange);
    return exchange;
  }

  /** The same, after the rows that an exchange has already. */
  void append(Flow flow, Packing packing, long rowsWanted, PartitionedExchange exchange) {
    run(flow, (block, row) -> addInOrder(packing.pack(row, block), exchange, block), rowsWanted);
  }

  /** Adds what is in a {@link Buffer} to an exchange that has one partition. */
  static void addInOrder(Expression payload, PartitionedExchange exchange, Block block) {
    block.call(
        newSink(block, Shuffler.class, exchange),
        "add",
        block.code().newObject(Slice.class),
        Packing.slice(payload));
  }

  /** The rows in the payloads of an exchange's records. */
  static Flow read(Exchange exchange, List<Split> splits, Packing packing) {
    return read(exchange, Port.Role.READS, splits, packing);
  }

  static Flow read(Exchange exchange, Port.Role role, List<Split> splits, Packing packing) {
    Flow.Source source =
        (block, next) -> {
          Expression records =
              block.keep(
                  Expressions.call(ClassBuilder.TASK, "read", idOf(exchange, role, block.code())));
          Block each = Flow.loopOver(records, block);
          next.accept(each, packing.unpack(Expressions.call(records, "payload"), each));
        };
    return Flow.from(source, splits).reading(exchange);
  }

  /** Opens the task's split of an exchange. */
  static Expression records(Exchange exchange, ClassBuilder code) {
    return Expressions.call(ClassBuilder.TASK, "read", idOf(exchange, Port.Role.READS, code));
  }

  static Expression idOf(Exchange exchange, Port.Role role, ClassBuilder code) {
    Port port = new Port(exchange.id(), exchange.kind(), role);
    return Expressions.call(code.constant(Port.class, port), "exchange");
  }

  /**
   * Splits for reading exchanges side by side: small partitions go together, and one of which too
   * much would be {@code held} in a table is shared out.
   */
  List<Split> splitPartitions(PartitionedExchange held, List<PartitionedExchange> streamed) {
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
