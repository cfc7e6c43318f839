package dev.duroc.runtime.index;

import com.google.common.collect.ImmutableMap;
import dev.duroc.optimize.OrderedAggregate;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reduces the rows below a node of a {@link RangeTree} to one row, which can stand for them when
 * they all match. It is the first of them in some order, with some of its fields aggregated.
 *
 * @param width the number of fields of a row, which are packed as tagged values
 * @param order the sort keys, by position in the row
 * @param aggregates how the values of a field are combined, by position in the row
 */
public record RowSummarizer(
    int width,
    ImmutableMap<Integer, OrderedAggregate.Direction> order,
    ImmutableMap<Integer, AccumulatorKind> aggregates)
    implements Serializable {
  public static final RowSummarizer NONE =
      new RowSummarizer(0, ImmutableMap.of(), ImmutableMap.of());

  public boolean isEmpty() {
    return order.isEmpty() && aggregates.isEmpty();
  }

  Tuple unpack(byte[] page, int offset) {
    RowReader reader = new RowReader();
    reader.start(page, offset);
    @Nullable Object[] fields = new Object[width];
    Arrays.setAll(fields, unused -> reader.readValue());
    return new Tuple(fields);
  }

  /** Returns the packed summary of one or more rows. */
  Slice summarize(List<Tuple> rows) {
    Tuple first = Collections.min(rows, this::compare);
    RowWriter summary = new RowWriter();
    for (int field = 0; field < width; field++) {
      AccumulatorKind kind = aggregates.get(field);
      summary.writeValue(kind == null ? first.get(field) : aggregate(kind, rows, field));
    }
    return summary.slice();
  }

  private static @Nullable Object aggregate(AccumulatorKind kind, List<Tuple> rows, int field) {
    Object result = null;
    for (Tuple row : rows) {
      result = kind.combineIgnoringNulls(result, row.get(field));
    }
    return result;
  }

  private int compare(Tuple left, Tuple right) {
    for (Map.Entry<Integer, OrderedAggregate.Direction> key : order.entrySet()) {
      int result = key.getValue().compare(left.get(key.getKey()), right.get(key.getKey()));
      if (result != 0) {
        return result;
      }
    }
    return 0;
  }
}
