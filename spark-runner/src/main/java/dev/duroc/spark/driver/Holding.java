package dev.duroc.spark.driver;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.row.KeyWords;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Census;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.Split;
import dev.duroc.spark.data.Origin;
import dev.duroc.spark.data.Router;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/** Where the pages of one exchange are, and how they get to the tasks that read them. */
final class Holding {
  /** Tasks fetch pages straight from their writers only while that is cheaper than a shuffle. */
  private static final int MOST_WEIGHT = 32;

  private static final Router TO_ONE_TASK = new Router.ByWriter(ImmutableList.of(0));

  private final Jobs jobs;
  private final List<Launch> stages = new ArrayList<>();

  /** The tasks that wrote anything, which are the exchange's stretches. */
  private final List<Origin> writers = new ArrayList<>();

  private final List<Census.Sample> samples = new ArrayList<>();

  /** A second reader with the same splits finds the shuffle done. */
  private final Map<List<?>, List<Origin>> shuffles = new HashMap<>();

  Holding(Jobs jobs) {
    this.jobs = jobs;
  }

  /** Keeps the pages of a stage that is about to run, until the exchange is released. */
  void keep(Launch stage) {
    stages.add(stage);
  }

  void add(Origin writer, Census census) {
    if (census.totalBytes() > 0) {
      writers.add(writer);
      samples.addAll(census.samples());
    }
  }

  void release() {
    stages.forEach(Launch::release);
  }

  /** The origins of all the records, for each of some {@code tasks}. */
  List<Origin> whole(int tasks) {
    return (tasks == 1 || jobs.context().isLocal()) && isLight(writers)
        ? List.copyOf(writers)
        : shuffle(TO_ONE_TASK, 0, writers.size());
  }

  /** The origins for each task, when each of some splits has so many {@code tasks}. */
  List<List<Origin>> serve(Port port, List<Split> splits, List<Integer> tasks) {
    if (splits.get(0) instanceof Split.Stretches) {
      return inOrder(splits.stream().map(split -> (Split.Stretches) split).toList());
    } else if (tasks.equals(List.of(1))) {
      return List.of(whole(1));
    }
    Router router =
        port.kind() == Exchange.Kind.SORTED
            ? new Router.ByKey(
                splits.stream()
                    .skip(1)
                    .map(it -> requireNonNull(((Split.Keys) it).from()))
                    .collect(toImmutableList()))
            : Router.ByHash.of(splits, tasks, port.role() == Port.Role.STREAMS);
    return writers.isEmpty()
        ? Collections.nCopies(router.targets(), List.of())
        : Lists.partition(shuffle(router, 0, writers.size()), 1);
  }

  private List<List<Origin>> inOrder(List<Split.Stretches> splits) {
    List<List<Origin>> direct =
        splits.stream().map(it -> List.copyOf(writers.subList(it.from(), it.to()))).toList();
    if (direct.stream().allMatch(Holding::isLight)) {
      return direct;
    }
    int first = splits.get(0).from();
    Router router =
        new Router.ByWriter(
            splits.stream().map(it -> it.from() - first).collect(toImmutableList()));
    return Lists.partition(shuffle(router, first, Util.last(splits).to()), 1);
  }

  private static boolean isLight(List<Origin> origins) {
    return origins.stream().mapToLong(Origin::weight).sum() <= MOST_WEIGHT;
  }

  private List<Origin> shuffle(Router router, int from, int to) {
    return from == to
        ? List.of()
        : shuffles.computeIfAbsent(
            List.of(router, from, to), unused -> jobs.shuffle(router, writers.subList(from, to)));
  }

  long bytes() {
    return samples.stream().mapToLong(Census.Sample::bytes).sum();
  }

  /**
   * Among how many tasks to deal each split of a hashed exchange, so that none has much more than
   * {@code fairBytes}.
   */
  List<Integer> tasksFor(List<Split> splits, long fairBytes) {
    Router.ByHash router = Router.ByHash.of(splits, Collections.nCopies(splits.size(), 1), false);
    KeyWords hasher = new KeyWords();
    long[] bytes = new long[splits.size()];
    for (Census.Sample sample : samples) {
      Slice key = new Slice().set(sample.key().array(), 0, sample.key().length());
      bytes[router.splitOf(hasher.read(key))] += sample.bytes();
    }
    return Arrays.stream(bytes)
        .mapToObj(size -> (int) Math.max(1, Math.min(writers.size(), size / fairBytes)))
        .toList();
  }
}
