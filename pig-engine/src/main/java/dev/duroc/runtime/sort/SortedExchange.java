package dev.duroc.runtime.sort;

import com.google.common.collect.Iterables;
import dev.duroc.memory.PageStore;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.PageRecords;
import dev.duroc.runtime.Records;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;

/**
 * Sorted runs, which read as one sequence. Equal keys keep the order in which they were written.
 */
public final class SortedExchange extends Exchange {
  private final Map<Integer, List<SortedRun>> runsByTask = new ConcurrentSkipListMap<>();

  public SortedExchange(int id, PageStore store) {
    super(id, store);
  }

  void add(int task, List<SortedRun> runs) {
    runsByTask.put(task, runs);
  }

  /** Ascending ranges of about {@code targetBytes} that cover all keys. */
  public List<Split> split(long targetBytes) {
    return split(targetBytes, key -> key);
  }

  /** As {@link #split(long)}, but keys that have the same {@code prefix} stay in one range. */
  public List<Split> split(long targetBytes, UnaryOperator<Bytes> prefix) {
    TreeMap<Bytes, Long> bytesFromKey = new TreeMap<>();
    for (SortedRun run : Iterables.concat(runsByTask.values())) {
      for (int i = 0; i < run.pages().size(); i++) {
        bytesFromKey.merge(
            prefix.apply(run.firstKeys().get(i)), (long) run.pages().get(i).size(), Long::sum);
      }
    }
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
  public Records read(Task task) {
    Split.Keys range = (Split.Keys) task.split();
    List<Records> runs = new ArrayList<>();
    for (SortedRun run : Iterables.concat(runsByTask.values())) {
      runs.add(new PageRecords(run.pagesFor(range), task::checkCancelled));
    }
    return new MergedRuns(runs, range);
  }
}
