package dev.duroc.runtime.sort;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one task's records and writes them to a {@link SortedExchange} as sorted runs. Call {@link
 * #finish} last.
 */
public final class ExternalSorter {
  private static final int PAGE_BYTES = 32 << 10;
  private static final int MIN_RECORDS_BEFORE_TRIM = 1024;

  private final Task task;
  private final SortedExchange exchange;
  private final long limit;
  private final int maxBytes;
  private final List<SortedRun> runs = new ArrayList<>();

  private ByteArrayBuilder records = new ByteArrayBuilder();
  private int[] offsets = new int[64];
  private int count;

  /**
   * The top-N threshold. At least {@link #limit} records are at or below this key, so a new record
   * matters only if it is below it.
   */
  private @Nullable Slice cutoff;

  /** Creates a sorter whose output is read only up to the first {@code limit} records. */
  public ExternalSorter(Task task, int exchangeId, long limit) {
    this.task = task;
    this.exchange = task.context().exchange(exchangeId, SortedExchange.class);
    this.limit = limit;
    this.maxBytes = task.context().budget().workingBytes() / 2;
  }

  /** Whether a record with this key could be within the limit, and so is worth adding. */
  public boolean wants(Slice key) {
    return cutoff == null || key.compareWith(cutoff) < 0;
  }

  public void add(Slice key, Slice payload) {
    if (count == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * count);
    }
    offsets[count++] = records.size();
    RecordCursor.append(records, key, payload);
    if (records.size() >= maxBytes || count == PrefixSort.MAX_RECORDS) {
      writeRun();
    } else if (count >= MIN_RECORDS_BEFORE_TRIM && count / 2 >= limit) {
      trim();
    }
  }

  public void finish() {
    if (count > 0) {
      writeRun();
    }
    exchange.add(task.index(), runs);
  }

  private void trim() {
    int[] sorted = sort();
    ByteArrayBuilder kept = new ByteArrayBuilder();
    for (count = 0; count < sorted.length; count++) {
      offsets[count] = kept.size();
      copy(sorted[count], kept);
    }
    Bytes last = keyAt(sorted[count - 1]);
    cutoff = new Slice().set(last.array(), 0, last.length());
    records = kept;
  }

  private void writeRun() {
    SortedRun run = new SortedRun(new ArrayList<>(), new ArrayList<>());
    ByteArrayBuilder page = new ByteArrayBuilder();
    for (int offset : sort()) {
      if (page.size() >= PAGE_BYTES) {
        run.pages().add(exchange.store().take(page));
      }
      if (page.size() == 0) {
        run.firstKeys().add(keyAt(offset));
      }
      copy(offset, page);
    }
    run.pages().add(exchange.store().take(page));
    runs.add(run);
    records.clear();
    count = 0;
  }

  /** Returns the offsets of the records within the limit, in sorted order. */
  private int[] sort() {
    task.checkCancelled();
    int[] sorted = PrefixSort.sort(records.bytes(), offsets, count);
    return limit < count ? Arrays.copyOf(sorted, (int) limit) : sorted;
  }

  private void copy(int offset, ByteArrayBuilder target) {
    target.put(records.bytes(), offset, RecordCursor.length(records.bytes(), offset));
  }

  private Bytes keyAt(int offset) {
    return RecordCursor.keyOf(records.bytes(), offset);
  }
}
