package dev.duroc.runtime.hash;

import dev.duroc.memory.MemoryBudget;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.row.CompactKey;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeStatistics;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records spread over partitions by the hash of their keys. Each partition keeps them in the order
 * of the tasks that wrote them, so an exchange of one partition simply holds rows in order.
 */
public final class PartitionedExchange extends Exchange {
  /** How many partitions an exchange has if it has more than one. */
  public static final int PARTITIONS = 128;

  /** Up to this many tasks, for each to pass over the same pages is cheaper than to copy them. */
  private static final int MOST_PASSES = 3;

  private final int partitionCount;
  private final Map<Integer, List<List<Page>>> pagesByTask = new ConcurrentSkipListMap<>();
  private final List<List<Page>> partitions;
  private final AtomicLong rows = new AtomicLong();
  private final Map<List<Integer>, SkewedKeys> heavyKeys = new ConcurrentHashMap<>();
  private final Map<List<Integer>, SubPartitions> shares = new ConcurrentHashMap<>();
  private final long[] bytes;
  private final List<Long> stretches = new ArrayList<>();
  private @Nullable HashJoinBuildTable wholeTable;
  private @Nullable BloomFilter sieve;

  public PartitionedExchange(int id, PageStore store, int partitionCount) {
    super(id, store);
    this.partitionCount = partitionCount;
    this.bytes = new long[partitionCount];
    this.partitions = Stream.<List<Page>>generate(ArrayList::new).limit(partitionCount).toList();
  }

  @Override
  public Kind kind() {
    return partitionCount == 1 ? Kind.IN_ORDER : Kind.HASHED;
  }

  public int partitionCount() {
    return partitionCount;
  }

  /** Hash tables use the low half of a hash, so partitions and shares use the high half. */
  public static int partitionOf(long hash) {
    return (int) (hash >>> 56) % PARTITIONS;
  }

  public static int shareOf(long hash, int shares) {
    return (int) (hash >>> 32 & 0xFFFFFF) % shares;
  }

  void add(int task, List<List<Page>> pages, long count) {
    pagesByTask.put(task, pages);
    rows.addAndGet(count);
  }

  public long rows() {
    return rows.get();
  }

  @Override
  public void endStage() {
    for (List<List<Page>> ofTask : pagesByTask.values()) {
      for (int partition = 0; partition < partitionCount; partition++) {
        receive(partition, ofTask.get(partition));
      }
    }
    pagesByTask.clear();
  }

  @Override
  public Written written() {
    List<List<Page>> lanes =
        IntStream.range(0, partitionCount)
            .mapToObj(
                partition ->
                    pagesByTask.values().stream()
                        .flatMap(it -> it.get(partition).stream())
                        .toList())
            .toList();
    return new Written(lanes, rows());
  }

  @Override
  public void receive(int partition, List<Page> pages) {
    partitions.get(partition).addAll(pages);
    pages.forEach(page -> count(partition, page.size()));
  }

  @Override
  public void note(ExchangeStatistics statistics) {
    rows.addAndGet(statistics.rows());
    for (int partition = 0; partition < partitionCount; partition++) {
      count(partition, statistics.bytes().get(partition));
    }
  }

  private void count(int partition, long size) {
    bytes[partition] += size;
    if (partitionCount == 1 && size > 0) {
      stretches.add(size);
    }
  }

  /**
   * The sizes of the pieces in which an exchange of one partition can be read: its pages, or all
   * that each remote task wrote.
   */
  public List<Long> stretches() {
    return Collections.unmodifiableList(stretches);
  }

  /** The pages of the partitions in {@code [from, to)}, from the stages that have ended. */
  private List<Page> pages(int from, int to) {
    return to == from + 1
        ? Collections.unmodifiableList(partitions.get(from))
        : partitions.subList(from, to).stream().flatMap(List::stream).toList();
  }

  /** The size of the partitions in {@code [from, to)}. */
  public long bytes(int from, int to) {
    return Arrays.stream(bytes, from, to).sum();
  }

  @Override
  public RecordCursor read(Task task) {
    if (task.split() instanceof Split.Stretches range) {
      return new PageRecordCursor(
          pages(0, 1).subList(range.from(), range.to()), task::checkCancelled);
    }
    Split.Partitions range = (Split.Partitions) task.split();
    List<Page> pages = pages(range.from(), range.to());
    if (range.shares() > MOST_PASSES) {
      SubPartitions dealt =
          shares.computeIfAbsent(
              List.of(range.from(), range.to(), range.shares()),
              unused ->
                  new SubPartitions(pages, range.shares(), store(), task.run().budget().threads()));
      return new PageRecordCursor(dealt.of(range.share(), task), task::checkCancelled);
    }
    RecordCursor all = new PageRecordCursor(pages, task::checkCancelled);
    return range.shares() == 1 ? all : share(all, range);
  }

  private static RecordCursor share(RecordCursor all, Split.Partitions range) {
    CompactKey hasher = new CompactKey();
    return new RecordCursor() {
      @Override
      public boolean next() {
        while (all.next()) {
          if (shareOf(hasher.read(all.key()), range.shares()) == range.share()) {
            copyPosition(all);
            return true;
          }
        }
        return false;
      }
    };
  }

  /** A table of the task's split. */
  HashJoinBuildTable tableOfSplit(Task task) {
    Split.Partitions range = (Split.Partitions) task.split();
    return new HashJoinBuildTable(
        read(task),
        new SkewedKeyOverflow(task.store(), heavyKeys(range.from(), range.to(), task.run())));
  }

  /** The keys of the partitions in {@code [from, to)} that are too heavy for one task's table. */
  public SkewedKeys heavyKeys(int from, int to, ExecutionContext run) {
    return heavyKeys.computeIfAbsent(
        List.of(from, to),
        range ->
            SkewedKeys.among(
                pages(from, to), run.budget().workingBytes() / 2, run::checkCancelled));
  }

  /** A table of all the records, which the first task to ask builds and the others share. */
  synchronized HashJoinBuildTable wholeTable(Task task) {
    if (wholeTable == null) {
      List<Page> all = pages(0, partitionCount);
      SkewedKeys heavy =
          SkewedKeys.among(all, task.run().budget().broadcastBytes(), task::checkCancelled);
      wholeTable =
          new HashJoinBuildTable(
              new PageRecordCursor(all, task::checkCancelled),
              new SkewedKeyOverflow(store(), heavy));
    }
    return wholeTable;
  }

  /** A sieve of all the keys, which is shared in the same way. */
  synchronized BloomFilter sieve(Task task) {
    if (sieve == null) {
      sieve = new BloomFilter(pages(0, partitionCount), task::checkCancelled);
    }
    return sieve;
  }

  /** Whether a table of all the records is small enough for tasks to share. */
  public boolean fitsOneTable(MemoryBudget budget) {
    return bytes(0, partitionCount) + rows() * HashJoinBuildTable.BYTES_PER_ROW
        <= 2 * budget.broadcastBytes();
  }
}
