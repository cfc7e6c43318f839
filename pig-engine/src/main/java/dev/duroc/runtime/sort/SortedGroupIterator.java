package dev.duroc.runtime.sort;

import static java.util.Objects.requireNonNull;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.RowCursor;
import dev.duroc.row.RowReader;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the groups of sorted records with equal keys, collecting each group's tuples into
 * one bag for each input.
 *
 * <p>A record's payload is the number of its input, its tuple, and then the fields of its key.
 */
public final class SortedGroupIterator extends RowCursor {
  private static final Tuple BLANK = Tuple.of();

  private final Task task;

  /**
   * The sizes of the bags that are only counted. Their records have a count in place of a tuple.
   */
  private final int[] counts;

  private final RecordCursor records;
  private final Bag[] bags;
  private final Bag.@Nullable Builder[] builders;
  private final ByteArrayBuilder key = new ByteArrayBuilder();
  private final RowReader reader = new RowReader();
  private final RowReader keyFields;
  private boolean hasRecord;

  /** Creates an iterator that positions {@code keyFields} at the key fields of each group. */
  public SortedGroupIterator(Task task, RecordCursor records, int inputCount, RowReader keyFields) {
    this.task = task;
    this.counts = new int[inputCount];
    this.records = records;
    this.bags = new Bag[inputCount];
    this.builders = new Bag.Builder[inputCount];
    this.keyFields = keyFields;
    this.hasRecord = records.next();
  }

  @Override
  public boolean next() {
    if (!hasRecord) {
      return false;
    }
    key.clear();
    key.put(records.key());
    addTuple(keyFields);
    while (advance() && records.key().sameAs(key.bytes(), 0, key.size())) {
      addTuple(reader);
    }
    for (int input = 0; input < bags.length; input++) {
      Bag.Builder builder = builders[input];
      bags[input] =
          builder == null ? Bag.of(Collections.nCopies(counts[input], BLANK)) : builder.build();
      counts[input] = 0;
      builders[input] = null;
    }
    return true;
  }

  public Bag bag(int input) {
    return bags[input];
  }

  private boolean advance() {
    hasRecord = records.next();
    return hasRecord;
  }

  private void addTuple(RowReader payload) {
    payload.start(records.payload());
    int input = payload.readInt();
    Object content = requireNonNull(payload.readValue());
    if (!(content instanceof Tuple tuple)) {
      counts[input] = Math.toIntExact(counts[input] + (Long) content);
      return;
    }
    Bag.Builder builder = builders[input];
    if (builder == null) {
      builder = task.newBag();
      builders[input] = builder;
    }
    builder.add(tuple);
  }
}
