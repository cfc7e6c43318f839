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

/** The rows of a STORE as a storer takes them: tuples, one part after another. */
final class StoreInput {
  private final PeekingIterator<@Nullable Object[]> rows;
  private final boolean parted;
  private final boolean hasSchema;

  StoreInput(Iterator<@Nullable Object[]> rows, StoreJob job) {
    this.rows = Iterators.peekingIterator(rows);
    this.parted = job.parts() > 1;
    this.hasSchema = job.hasSchema();
  }

  boolean hasNext() {
    return rows.hasNext();
  }

  /** The part that the next row names, if rows name theirs. */
  OptionalInt nextPart() {
    @Nullable Object[] row = requireNonNull(rows.peek());
    return parted
        ? OptionalInt.of((Integer) requireNonNull(row[row.length - 1]))
        : OptionalInt.empty();
  }

  /** The rows up to the end of the next one's part. */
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
            ? new Tuple(parted ? Arrays.copyOf(row, row.length - 1) : row)
            : (Tuple) row[0];
      }
    };
  }
}
