package dev.duroc.spark.driver;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.row.CompactKey;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.ExchangeStatistics;
import dev.duroc.runtime.Split;
import dev.duroc.spark.shuffle.PagePartition;
import dev.duroc.spark.shuffle.ShufflePartitioner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/** Where the pages of one exchange are, and how they get to the tasks that read them. */
final class ExchangeLocation {
  /** Tasks fetch pages straight from their writers only while that is cheaper than a shuffle. */
  private static final int MOST_WEIGHT = 32;

  private static final ShufflePartitioner TO_ONE_TASK =
      new ShufflePartitioner.ByWriter(ImmutableList.of(0));

  private final SparkJobs jobs;
  private final List<StageLauncher> stages = new ArrayList<>();

  /** The tasks that wrote anything, which are the exchange's stretches. */
  private final List<PagePartition> writers = new ArrayList<>();

  private final List<ExchangeStatistics.Sample> samples = new ArrayList<>();

  /** A second reader with the same splits finds the shuffle done. */
  private final Map<List<?>, List<PagePartition>> shuffles = new HashMap<>();

  ExchangeLocation(SparkJobs jobs) {
    this.jobs = jobs;
  }

  /** Keeps the pages of a stage that is about to run, until the exchange is released. */
  void keep(StageLauncher stage) {
    stages.add(stage);
  }

  void add(PagePartition writer, ExchangeStatistics statistics) {
    if (statistics.totalBytes() > 0) {
      writers.add(writer);
      samples.addAll(statistics.samples());
    }
  }

  void release() {
    stages.forEach(StageLauncher::release);
  }

  /** The origins of all the records, for each of some {@code tasks}. */
  List<PagePartition> whole(int tasks) {
    return (tasks == 1 || jobs.context().isLocal()) && isLight(writers)
        ? List.copyOf(writers)
        : shuffle(TO_ONE_TASK, 0, writers.size());
  }

  /** The origins for each task, when each of some splits has so many {@code tasks}. */
  List<List<PagePartition>> serve(ExchangeHandle handle, List<Split> splits, List<Integer> tasks) {
    if (splits.get(0) instanceof Split.Stretches) {
      return inOrder(splits.stream().map(split -> (Split.Stretches) split).toList());
    } else if (tasks.equals(List.of(1))) {
      return List.of(whole(1));
    }
    ShufflePartitioner partitioner =
        handle.kind() == Exchange.Kind.SORTED
            ? new ShufflePartitioner.ByKey(
                splits.stream()
                    .skip(1)
                    .map(it -> requireNonNull(((Split.Keys) it).from()))
                    .collect(toImmutableList()))
            : ShufflePartitioner.ByHash.of(
                splits, tasks, handle.role() == ExchangeHandle.Role.STREAMS);
    return writers.isEmpty()
        ? Collections.nCopies(partitioner.targets(), List.of())
        : Lists.partition(shuffle(partitioner, 0, writers.size()), 1);
  }

  private List<List<PagePartition>> inOrder(List<Split.Stretches> splits) {
    List<List<PagePartition>> direct =
        splits.stream().map(it -> List.copyOf(writers.subList(it.from(), it.to()))).toList();
    if (direct.stream().allMatch(ExchangeLocation::isLight)) {
      return direct;
    }
    int first = splits.get(0).from();
    ShufflePartitioner partitioner =
        new ShufflePartitioner.ByWriter(
            splits.stream().map(it -> it.from() - first).collect(toImmutableList()));
    return Lists.partition(shuffle(partitioner, first, Util.last(splits).to()), 1);
  }

  private static boolean isLight(List<PagePartition> origins) {
    return origins.stream().mapToLong(PagePartition::weight).sum() <= MOST_WEIGHT;
  }

  private List<PagePartition> shuffle(ShufflePartitioner partitioner, int from, int to) {
    return from == to
        ? List.of()
        : shuffles.computeIfAbsent(
            List.of(partitioner, from, to),
            unused -> jobs.shuffle(partitioner, writers.subList(from, to)));
  }

  long bytes() {
    return samples.stream().mapToLong(ExchangeStatistics.Sample::bytes).sum();
  }

  /**
   * Among how many tasks to deal each split of a hashed exchange, so that none has much more than
   * {@code fairBytes}.
   */
  List<Integer> tasksFor(List<Split> splits, long fairBytes) {
    ShufflePartitioner.ByHash router =
        ShufflePartitioner.ByHash.of(splits, Collections.nCopies(splits.size(), 1), false);
    CompactKey hasher = new CompactKey();
    long[] bytes = new long[splits.size()];
    for (ExchangeStatistics.Sample sample : samples) {
      Slice key = new Slice().set(sample.key().array(), 0, sample.key().length());
      bytes[router.splitOf(hasher.read(key))] += sample.bytes();
    }
    return Arrays.stream(bytes)
        .mapToObj(size -> (int) Math.max(1, Math.min(writers.size(), size / fairBytes)))
        .toList();
  }
}
