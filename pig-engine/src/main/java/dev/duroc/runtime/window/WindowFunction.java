package dev.duroc.runtime.window;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.optimize.WindowNode;
import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A window function call, as plain serialisable data.
 *
 * @param accumulator how an aggregate function combines values, or null for any other function
 * @param arguments the indexes of the arguments among the fields of the partition's rows
 */
public record WindowFunction(
    SqlKind kind,
    @Nullable AccumulatorKind accumulator,
    ImmutableList<Integer> arguments,
    WindowNode.ValueFilter valueFilter,
    WindowFrames frames)
    implements Serializable {

  /**
   * Returns a function that computes the result for each row of a partition. It must be called in
   * row order.
   */
  IntFunction<@Nullable Object> over(WindowPartition rows) {
    if (accumulator != null && valueFilter == WindowNode.ValueFilter.DISTINCT) {
      DistinctFrameAggregator values =
          new DistinctFrameAggregator(
              accumulator,
              row -> input(rows, row),
              row -> new Tuple(arguments.stream().map(field -> rows.field(row, field)).toArray()));
      return row -> values.aggregate(frames.of(rows, row));
    } else if (accumulator != null) {
      FrameAggregator values =
          new FrameAggregator(accumulator, rows.size(), row -> input(rows, row));
      return row -> values.aggregate(frames.of(rows, row));
    }
    return switch (kind) {
      case ROW_NUMBER -> row -> row + 1L;
      case RANK -> row -> rows.firstPeer(row) + 1L;
      case DENSE_RANK -> row -> rows.peerGroup(row) + 1L;
      case PERCENT_RANK -> row -> rows.firstPeer(row) / Math.max(1.0, rows.size() - 1);
      case CUME_DIST -> row -> (double) rows.endOfPeers(row) / rows.size();
      case NTILE -> row -> tile(row, rows.size(), count(rows, row, 0));
      default -> navigationFunction(rows);
    };
  }

  private IntFunction<@Nullable Object> navigationFunction(WindowPartition rows) {
    NonNullRows counted =
        valueFilter == WindowNode.ValueFilter.ALL
            ? NonNullRows.ofAll(rows)
            : NonNullRows.of(rows, row -> argument(rows, row, 0) != null);
    IntFunction<@Nullable Object> valueAt = row -> row < 0 ? null : argument(rows, row, 0);
    return switch (kind) {
      case LAG -> row -> shifted(rows, counted, row, -1);
      case LEAD -> row -> shifted(rows, counted, row, 1);
      case FIRST_VALUE -> row -> valueAt.apply(counted.nth(frames.of(rows, row), 1));
      case NTH_VALUE ->
          row ->
              valueAt.apply(
                  counted.nth(
                      frames.of(rows, row), Objects.requireNonNullElse(count(rows, row, 1), 0L)));
      case LAST_VALUE -> row -> valueAt.apply(counted.last(frames.of(rows, row)));
      default -> throw Diagnostic.unsupported("the window function " + kind).toException();
    };
  }

  private @Nullable Object input(WindowPartition rows, int row) {
    for (int field : arguments) {
      if (rows.field(row, field) == null) {
        return null;
      }
    }
    return accumulator == AccumulatorKind.COUNT ? Long.valueOf(1) : argument(rows, row, 0);
  }

  private @Nullable Object argument(WindowPartition rows, int row, int position) {
    return rows.field(row, arguments.get(position));
  }

  private @Nullable Long count(WindowPartition rows, int row, int position) {
    Number count = (Number) argument(rows, row, position);
    if (count != null && count.longValue() < 1) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, kind + " cannot take " + count)
          .fix("give it a number from 1 up")
          .toException();
    }
    return count == null ? null : count.longValue();
  }

  /** Computes NTILE. The first tiles have one row more than the rest. */
  private static @Nullable Long tile(int row, int size, @Nullable Long tiles) {
    if (tiles == null) {
      return null;
    }
    long small = size / tiles;
    long inLargeTiles = size % tiles * (small + 1);
    return 1
        + (row < inLargeTiles ? row / (small + 1) : size % tiles + (row - inLargeTiles) / small);
  }

  private @Nullable Object shifted(
      WindowPartition rows, NonNullRows counted, int row, int direction) {
    Number distance = arguments.size() > 1 ? (Number) argument(rows, row, 1) : Integer.valueOf(1);
    if (distance == null) {
      return null;
    }
    int other = counted.shifted(row, direction * distance.longValue());
    if (other >= 0) {
      return argument(rows, other, 0);
    }
    return arguments.size() > 2 ? argument(rows, row, 2) : null;
  }
}
