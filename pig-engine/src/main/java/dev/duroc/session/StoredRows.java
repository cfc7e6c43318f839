package dev.duroc.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The rows of a STORE as a storer takes them: tuples, one part after another. */
final class StoredRows implements IntFunction<Iterator<Tuple>> {
  private final PeekingIterator<@Nullable Object[]> rows;
  private final boolean parted;
  private final boolean hasSchema;

  StoredRows(Iterator<@Nullable Object[]> rows, PendingStore store) {
    this.rows = Iterators.peekingIterator(rows);
    this.parted = store.partCount() > 1;
    this.hasSchema = store.relation().hasSchema();
  }

  @Override
  public Iterator<Tuple> apply(int part) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Tuple computeNext() {
        if (!rows.hasNext() || (parted && !isIn(part, requireNonNull(rows.peek())))) {
          return endOfData();
        }
        @Nullable Object[] row = requireNonNull(rows.next());
        return hasSchema
            ? new Tuple(parted ? Arrays.copyOf(row, row.length - 1) : row)
            : (Tuple) row[0];
      }
    };
  }

  private static boolean isIn(int part, @Nullable Object[] row) {
    return Objects.equals(row[row.length - 1], part);
  }
}
