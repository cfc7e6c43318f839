package dev.duroc.runtime.window;

import static java.util.Objects.requireNonNull;

import dev.duroc.memory.PagedList;
import dev.duroc.row.RowReader;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the window functions that need a whole partition, over sorted records. A record's
 * payload starts with a tuple of the fields that the functions read.
 */
public final class WindowOperator {
  /** A generous estimate of the memory held for each row. */
  private static final int BYTES_PER_ROW = 1024;

  private final Task task;
  private final RankingOperator records;
  private final List<WindowFunction> functions;
  private final RowReader reader;
  private PagedList payloads;
  private List<IntFunction<@Nullable Object>> results = List.of();
  private boolean hasRecord;
  private int row;

  /** Creates an operator that positions {@code reader} at the remaining fields of each row. */
  public WindowOperator(
      Task task, RankingOperator records, List<WindowFunction> functions, RowReader reader) {
    this.task = task;
    this.records = records;
    this.functions = functions;
    this.reader = reader;
    this.payloads = newList();
    this.hasRecord = records.next();
  }

  public boolean next() {
    task.checkCancelled();
    if (++row >= payloads.size()) {
      if (!hasRecord) {
        return false;
      }
      readPartition();
    }
    reader.start(((Bytes) requireNonNull(payloads.get(row))).array(), 0);
    return true;
  }

  public @Nullable Object result(int function) {
    return results.get(function).apply(row);
  }

  private PagedList newList() {
    return new PagedList(task.store(), task.context().budget().workingBytes() / BYTES_PER_ROW);
  }

  private void readPartition() {
    WindowPartition partition = new WindowPartition(this::newList);
    payloads = newList();
    do {
      Slice payload = records.payload();
      reader.start(payload);
      partition.add(
          (Tuple) requireNonNull(reader.readValue()), records.rank() == records.rowNumber());
      payloads.add(
          Bytes.copyOf(payload.bytes(), reader.position(), payload.from() + payload.length()));
      hasRecord = records.next();
    } while (hasRecord && records.rowNumber() > 1);
    results = functions.stream().map(function -> function.over(partition)).toList();
    row = 0;
  }
}
