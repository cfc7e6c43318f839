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
 * Partitions that are far too large for one task, dealt out into their shares in one pass. If each
 * task picked its own records out of all the pages, the time would grow with the square of their
 * size.
 */
final class SubPartitions {
  private static final int MAX_PAGE_BYTES = 128 << 10;

  /** Some of the pages, and once a task has dealt them, the pages of each share. */
  private final class Portion {
    private final List<Page> pages;
    private @Nullable List<List<Page>> dealt;

    Portion(List<Page> pages) {
      this.pages = pages;
    }

    @CanIgnoreReturnValue
    synchronized List<Page> of(int share, Task task) {
      if (dealt == null) {
        dealt = deal(pages, task);
      }
      return dealt.get(share);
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

  /** The pages of one share, in order. Tasks that come together each deal another portion first. */
  List<Page> of(int share, Task task) {
    if (!portions.isEmpty()) {
      portions.get(share % portions.size()).of(share, task);
    }
    return portions.stream().flatMap(portion -> portion.of(share, task).stream()).toList();
  }

  private List<List<Page>> deal(List<Page> pages, Task task) {
    int pageBytes = Math.min(MAX_PAGE_BYTES, task.run().budget().workingBytes() / 2 / count);
    List<ByteArrayBuilder> buffers = Stream.generate(ByteArrayBuilder::new).limit(count).toList();
    List<List<Page>> dealt = Stream.<List<Page>>generate(ArrayList::new).limit(count).toList();
    CompactKey hasher = new CompactKey();
    for (RecordCursor records = new PageRecordCursor(pages, task::checkCancelled);
        records.next(); ) {
      int share = PartitionedExchange.shareOf(hasher.read(records.key()), count);
      ByteArrayBuilder buffer = buffers.get(share);
      RecordCursor.append(buffer, records.key(), records.payload());
      if (buffer.size() >= pageBytes) {
        dealt.get(share).add(store.take(buffer));
      }
    }
    for (int share = 0; share < count; share++) {
      if (buffers.get(share).size() > 0) {
        dealt.get(share).add(store.take(buffers.get(share)));
      }
    }
    return dealt;
  }
}
