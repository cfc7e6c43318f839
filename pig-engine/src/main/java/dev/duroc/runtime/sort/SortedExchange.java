package dev.duroc.runtime.sort;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeStatistics;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An exchange of sorted runs, which are merged when read. Equal keys keep the order in which they
 * were written.
 */
public final class SortedExchange extends Exchange {
  private final Map<Integer, List<SortedRun>> runsByTask = new ConcurrentSkipListMap<>();

  private final List<ExchangeStatistics.Sample> samples = new ArrayList<>();
  private @Nullable Object index;

  public SortedExchange(int id, PageStore store) {
    super(id, store);
  }

  void add(int task, List<SortedRun> runs) {
    runsByTask.put(task, runs);
  }

  @Override
  public Kind kind() {
    return Kind.SORTED;
  }

  @Override
  public Written written() {
    return new Written(runs().map(SortedRun::pages).toList(), 0);
  }

  @Override
  public void receive(int lane, List<Page> pages) {
    List<Bytes> firstKeys = Lists.transform(pages, page -> RecordCursor.keyOf(page.read(), 0));
    runsByTask.computeIfAbsent(0, unused -> new ArrayList<>()).add(new SortedRun(pages, firstKeys));
  }

  @Override
  public void addStatistics(ExchangeStatistics statistics) {
    samples.addAll(statistics.samples());
  }

  private Stream<SortedRun> runs() {
    return runsByTask.values().stream().flatMap(List::stream);
  }

  private Stream<ExchangeStatistics.Sample> samples() {
    return Stream.concat(samples.stream(), runs().flatMap(SortedRun::samples));
  }

  /** The approximate size of all the records. */
  public long bytes() {
    return samples().mapToLong(ExchangeStatistics.Sample::bytes).sum();
  }

  /**
   * Splits the keys into ascending ranges of about {@code targetBytes}. Keys that have the same
   * {@code prefix} stay in one range.
   */
  public List<Split> split(long targetBytes, UnaryOperator<Bytes> prefix) {
    TreeMap<Bytes, Long> bytesFromKey = new TreeMap<>();
    samples().forEach(it -> bytesFromKey.merge(prefix.apply(it.key()), it.bytes(), Long::sum));
    List<Split> ranges = new ArrayList<>();
    Bytes from = null;
    long bytes = 0;
    for (Map.Entry<Bytes, Long> entry : bytesFromKey.entrySet()) {
      if (bytes >= targetBytes) {
        ranges.add(new Split.Keys(from, entry.getKey()));
        from = entry.getKey();
        bytes = 0;
      }
      bytes += entry.getValue();
    }
    ranges.add(new Split.Keys(from, null));
    return ranges;
  }

  @Override
  public RecordCursor read(Task task) {
    return read(task, (Split.Keys) task.split());
  }

  /**
   * Returns an index of all the records. The first task to ask builds it, and the others share it.
   */
  public synchronized <T> T index(Class<T> type, Task task, Function<RecordCursor, T> build) {
    if (index == null) {
      index = build.apply(read(task, new Split.Keys(null, null)));
    }
    return type.cast(requireNonNull(index));
  }

  private RecordCursor read(Task task, Split.Keys range) {
    List<RecordCursor> runs =
        runs()
            .<RecordCursor>map(
                run -> new PageRecordCursor(run.pagesFor(range), task::checkCancelled))
            .toList();
    return new SortedRunMerger(runs, range);
  }
}
