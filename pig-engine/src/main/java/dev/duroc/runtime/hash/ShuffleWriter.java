package dev.duroc.runtime.hash;

import dev.duroc.memory.Page;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.CompactKey;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import java.util.ArrayList;
import java.util.List;

/** Writes one task's records to a {@link PartitionedExchange}. Call {@link #finish} last. */
public final class ShuffleWriter {
  private static final int MAX_PAGE_BYTES = 128 << 10;

  private final Task task;
  private final PartitionedExchange exchange;
  private final int pageBytes;
  private final ByteArrayBuilder[] buffers;
  private final List<List<Page>> pages = new ArrayList<>();
  private final CompactKey hasher = new CompactKey();
  private long count;

  public ShuffleWriter(Task task, int exchangeId) {
    this.task = task;
    this.exchange = task.context().exchange(exchangeId, PartitionedExchange.class);
    this.buffers = new ByteArrayBuilder[exchange.partitionCount()];
    this.pageBytes =
        Math.min(MAX_PAGE_BYTES, task.context().budget().workingBytes() / 4 / buffers.length);
    for (int partition = 0; partition < buffers.length; partition++) {
      buffers[partition] = new ByteArrayBuilder();
      pages.add(new ArrayList<>());
    }
  }

  public void add(Slice key, Slice payload) {
    int partition = buffers.length == 1 ? 0 : PartitionedExchange.partitionOf(hasher.read(key));
    RecordCursor.append(buffers[partition], key, payload);
    count++;
    if (buffers[partition].size() >= pageBytes) {
      seal(partition);
    }
  }

  public void finish() {
    for (int partition = 0; partition < buffers.length; partition++) {
      if (buffers[partition].size() > 0) {
        seal(partition);
      }
    }
    exchange.add(task.index(), pages, count);
    task.produced(count);
  }

  private void seal(int partition) {
    pages.get(partition).add(exchange.store().take(buffers[partition]));
  }
}
