package dev.duroc.database.store;

import dev.duroc.runtime.TaskSink;
import dev.duroc.storage.table.PartWriter;
import dev.duroc.storage.table.TableFolder;
import dev.duroc.storage.transaction.StagedFile;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.calcite.util.Util;

/**
 * Lets the engine's tasks write a table's parts at the same time, and keeps their rows in order. A
 * run that is too small for a part of its own stays in memory, and is joined to its neighbours.
 */
public final class ParallelPartWriter implements TaskSink, AutoCloseable {
  private static final class Run {
    final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    final List<StagedFile> parts = new ArrayList<>();
  }

  private final PartWriter table;
  private final SortedMap<Integer, Run> runs = new ConcurrentSkipListMap<>();
  private final AtomicLong bytes = new AtomicLong();
  private final LongAdder recordCount = new LongAdder();

  public ParallelPartWriter(PartWriter table) {
    this.table = table;
  }

  @Override
  public void write(int number, byte[] records, int from, int length) {
    Run run = runs.computeIfAbsent(number, unused -> new Run());
    recordCount.add(countRecords(records, from, length));
    long total = bytes.addAndGet(length);
    if (!run.parts.isEmpty() && !PartWriter.isComplete(Util.last(run.parts), total)) {
      Util.last(run.parts).write(records, from, length);
      return;
    }
    run.buffer.write(records, from, length);
    if (run.buffer.size() >= TableFolder.FULL_PART_BYTES) {
      if (!run.parts.isEmpty()) {
        Util.last(run.parts).finish();
      }
      run.parts.add(table.newPart());
      empty(run);
    }
  }

  @Override
  public void finish(int number) {
    Run run = runs.get(number);
    if (run != null && !run.parts.isEmpty()) {
      empty(run);
      Util.last(run.parts).finish();
    }
  }

  /** Adds all the runs to the table's writer, once they are finished. */
  public void transfer() {
    for (Run run : runs.values()) {
      if (run.parts.isEmpty()) {
        table.write(run.buffer.toByteArray(), 0, run.buffer.size());
      }
      run.parts.forEach(table::add);
    }
  }

  public long recordCount() {
    return recordCount.sum();
  }

  @Override
  public void close() {
    runs.values().forEach(run -> run.parts.forEach(StagedFile::close));
  }

  /** Moves a run's buffer to its last part. */
  private static void empty(Run run) {
    Util.last(run.parts).write(run.buffer.toByteArray());
    run.buffer.reset();
  }

  /** In a table's parts, quotes always pair up. */
  private static int countRecords(byte[] records, int from, int length) {
    int count = 0;
    boolean inQuotes = false;
    for (int i = from; i < from + length; i++) {
      inQuotes ^= records[i] == '"';
      count += records[i] == '\n' && !inQuotes ? 1 : 0;
    }
    return count;
  }
}
