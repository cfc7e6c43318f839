package dev.duroc.udf.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.Iterator;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The rows of a STORE in the form that a storer takes: tuples, one part after another. */
final class StoreInput {
  private final PeekingIterator<@Nullable Object[]> rows;
  private final boolean partitioned;
  private final boolean hasSchema;

  StoreInput(Iterator<@Nullable Object[]> rows, StoreJob job) {
    this.rows = Iterators.peekingIterator(rows);
    this.partitioned = job.parts() > 1;
    this.hasSchema = job.hasSchema();
  }

  boolean hasNext() {
    return rows.hasNext();
  }

  /** The part number of the next row, if rows carry one. */
  OptionalInt nextPart() {
    @Nullable Object[] row = requireNonNull(rows.peek());
    return partitioned
        ? OptionalInt.of((Integer) requireNonNull(row[row.length - 1]))
        : OptionalInt.empty();
  }

  /** The remaining rows of the part that the next row belongs to. */
  Iterator<Tuple> restOfPart() {
    OptionalInt part = nextPart();
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Tuple computeNext() {
        if (!rows.hasNext() || !nextPart().equals(part)) {
          return endOfData();
        }
        @Nullable Object[] row = requireNonNull(rows.next());
        return hasSchema
            ? new Tuple(partitioned ? Arrays.copyOf(row, row.length - 1) : row)
            : (Tuple) row[0];
      }
    };
  }
}
