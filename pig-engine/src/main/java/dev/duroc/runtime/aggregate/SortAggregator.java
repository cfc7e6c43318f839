package dev.duroc.runtime.aggregate;

import static java.util.Objects.requireNonNullElseGet;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.RowReader;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bag;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates records that are sorted by group, one group at a time. A payload has one tagged value
 * for each function. Bags are concatenated in pages that can spill.
 */
public final class SortAggregator {
  private final Task task;
  private final RecordCursor records;
  private final List<AccumulatorKind> kinds;
  private final @Nullable Object[] results;
  private final Bag.@Nullable Builder[] bags;
  private final ByteArrayBuilder key = new ByteArrayBuilder();
  private final RowReader reader = new RowReader();
  private boolean hasRecord;
  private boolean hasGroup;

  /** If {@code keyless}, even an empty input has one group. */
  public SortAggregator(
      Task task, RecordCursor records, List<AccumulatorKind> kinds, boolean keyless) {
    this.task = task;
    this.records = records;
    this.kinds = kinds;
    this.results = new Object[kinds.size()];
    this.bags = new Bag.Builder[kinds.size()];
    this.hasRecord = records.next();
    this.hasGroup = hasRecord || keyless;
  }

  public boolean next() {
    if (!hasGroup) {
      return false;
    }
    Arrays.setAll(results, i -> kinds.get(i).startsFromZero() ? 0L : null);
    key.clear();
    key.put(records.key());
    while (hasRecord && records.key().sameAs(key.bytes(), 0, key.size())) {
      reader.start(records.payload());
      for (int i = 0; i < results.length; i++) {
        add(i, reader.readValue());
      }
      hasRecord = records.next();
    }
    for (int i = 0; i < bags.length; i++) {
      results[i] = bags[i] == null ? results[i] : bags[i].build();
      bags[i] = null;
    }
    hasGroup = hasRecord;
    return true;
  }

  public @Nullable Object result(int function) {
    return results[function];
  }

  private void add(int function, @Nullable Object value) {
    AccumulatorKind kind = kinds.get(function);
    if (kind == AccumulatorKind.CONCATENATE_BAGS && value instanceof Bag tuples) {
      Bag.Builder bag = requireNonNullElseGet(bags[function], task::newBag);
      tuples.forEach(bag::add);
      bags[function] = bag;
    } else {
      results[function] = kind.combineIgnoringNulls(results[function], value);
    }
  }
}
