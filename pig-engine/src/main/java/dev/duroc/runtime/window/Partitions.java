package dev.duroc.runtime.window;

import static java.util.Objects.requireNonNull;

import dev.duroc.row.RowReader;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Passes sorted records on, with the results of window functions that need the whole partition. A
 * record's payload starts with a tuple of the fields that the functions read.
 */
public final class Partitions {
  private final Task task;
  private final Ranks records;
  private final List<WindowFunction> functions;
  private final RowReader reader;
  private final List<Slice> payloads = new ArrayList<>();
  private List<IntFunction<@Nullable Object>> results = List.of();
  private boolean hasRecord;
  private int row;

  /** Rows whose other fields can be read from {@code reader}. */
  public Partitions(Task task, Ranks records, List<WindowFunction> functions, RowReader reader) {
    this.task = task;
    this.records = records;
    this.functions = functions;
    this.reader = reader;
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
    reader.start(payloads.get(row));
    reader.readValue();
    return true;
  }

  public @Nullable Object result(int function) {
    return results.get(function).apply(row);
  }

  private void readPartition() {
    Partition partition = new Partition();
    payloads.clear();
    do {
      Slice payload = records.payload();
      payloads.add(new Slice().set(payload.bytes(), payload.from(), payload.length()));
      reader.start(payload);
      partition.add(
          (Tuple) requireNonNull(reader.readValue()), records.rank() == records.rowNumber());
      hasRecord = records.next();
    } while (hasRecord && records.rowNumber() > 1);
    results = functions.stream().map(function -> function.over(partition)).toList();
    row = 0;
  }
}
