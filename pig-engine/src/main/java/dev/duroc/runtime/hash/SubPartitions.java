package dev.duroc.runtime.hash;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.CompactKey;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Repartitions into sub-partitions, in one pass, partitions that are far too large for one task. If
 * each task filtered its own records out of all the pages, the time would be quadratic in their
 * size.
 */
final class SubPartitions {
  private static final int MAX_PAGE_BYTES = 128 << 10;

  /**
   * A subset of the pages and, once a task has repartitioned them, the resulting pages of each
   * sub-partition.
   */
  private final class Portion {
    private final List<Page> pages;
    private @Nullable List<List<Page>> subPartitionPages;

    Portion(List<Page> pages) {
      this.pages = pages;
    }

    @CanIgnoreReturnValue
    synchronized List<Page> of(int subPartition, Task task) {
      if (subPartitionPages == null) {
        subPartitionPages = repartition(pages, task);
      }
      return subPartitionPages.get(subPartition);
    }
  }

  private final int count;
  private final PageStore store;
  private final List<Portion> portions;

  SubPartitions(List<Page> pages, int count, PageStore store, int threads) {
    this.count = count;
    this.store = store;
    this.portions =
        Lists.partition(pages, pages.size() / threads + 1).stream().map(Portion::new).toList();
  }

  /**
   * Returns the pages of one sub-partition, in order. Concurrent tasks each start by repartitioning
   * a different portion.
   */
  List<Page> of(int subPartition, Task task) {
    if (!portions.isEmpty()) {
      portions.get(subPartition % portions.size()).of(subPartition, task);
    }
    return portions.stream().flatMap(portion -> portion.of(subPartition, task).stream()).toList();
  }

  private List<List<Page>> repartition(List<Page> pages, Task task) {
    int pageBytes = Math.min(MAX_PAGE_BYTES, task.context().budget().workingBytes() / 2 / count);
    List<ByteArrayBuilder> buffers = Stream.generate(ByteArrayBuilder::new).limit(count).toList();
    List<List<Page>> repartitioned =
        Stream.<List<Page>>generate(ArrayList::new).limit(count).toList();
    CompactKey hasher = new CompactKey();
    for (RecordCursor records = new PageRecordCursor(pages, task::checkCancelled);
        records.next(); ) {
      int subPartition = PartitionedExchange.subPartitionOf(hasher.read(records.key()), count);
      ByteArrayBuilder buffer = buffers.get(subPartition);
      RecordCursor.append(buffer, records.key(), records.payload());
      if (buffer.size() >= pageBytes) {
        repartitioned.get(subPartition).add(store.take(buffer));
      }
    }
    for (int subPartition = 0; subPartition < count; subPartition++) {
      if (buffers.get(subPartition).size() > 0) {
        repartitioned.get(subPartition).add(store.take(buffers.get(subPartition)));
      }
    }
    return repartitioned;
  }
}
