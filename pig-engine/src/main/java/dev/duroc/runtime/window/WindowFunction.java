package dev.duroc.runtime.window;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.runtime.hash.FoldKind;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A window function, as plain data.
 *
 * @param fold how an aggregate function combines values, or null for any other
 * @param arguments fields of the partition's rows
 */
public record WindowFunction(
    SqlKind kind, @Nullable FoldKind fold, ImmutableList<Integer> arguments, Frames frames)
    implements Serializable {

  /** The result for each row of a partition. */
  IntFunction<@Nullable Object> over(Partition rows) {
    if (fold != null) {
      FoldTree tree = new FoldTree(fold, rows.size(), row -> input(rows, row));
      return row -> tree.fold(frames.of(rows, row));
    }
    return switch (kind) {
      case ROW_NUMBER -> row -> row + 1L;
      case RANK -> row -> rows.firstPeer(row) + 1L;
      case DENSE_RANK -> row -> rows.peerGroup(row) + 1L;
      case PERCENT_RANK -> row -> rows.firstPeer(row) / Math.max(1.0, rows.size() - 1);
      case CUME_DIST -> row -> (double) rows.endOfPeers(row) / rows.size();
      case NTILE -> row -> tile(row, rows.size(), count(rows, row, 0));
      case LAG -> row -> shifted(rows, row, -1);
      case LEAD -> row -> shifted(rows, row, 1);
      case FIRST_VALUE -> row -> nth(rows, row, 1L);
      case NTH_VALUE -> row -> nth(rows, row, count(rows, row, 1));
      case LAST_VALUE -> row -> last(rows, frames.of(rows, row));
      default -> throw Diagnostic.unsupported("the window function " + kind).toException();
    };
  }

  private @Nullable Object input(Partition rows, int row) {
    if (fold != FoldKind.COUNT) {
      return argument(rows, row, 0);
    }
    return arguments.stream().allMatch(field -> rows.field(row, field) != null) ? 1L : null;
  }

  private @Nullable Object argument(Partition rows, int row, int position) {
    return rows.field(row, arguments.get(position));
  }

  private @Nullable Long count(Partition rows, int row, int position) {
    Number count = (Number) argument(rows, row, position);
    if (count != null && count.longValue() < 1) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, kind + " cannot take " + count)
          .fix("give it a number from 1 up")
          .toException();
    }
    return count == null ? null : count.longValue();
  }

  /** The first tiles have one row more than the rest. */
  private static @Nullable Long tile(int row, int size, @Nullable Long tiles) {
    if (tiles == null) {
      return null;
    }
    long small = size / tiles;
    long inLargeTiles = size % tiles * (small + 1);
    return 1
        + (row < inLargeTiles ? row / (small + 1) : size % tiles + (row - inLargeTiles) / small);
  }

  private @Nullable Object shifted(Partition rows, int row, int direction) {
    Number distance = arguments.size() > 1 ? (Number) argument(rows, row, 1) : Integer.valueOf(1);
    if (distance == null) {
      return null;
    }
    long other = row + direction * distance.longValue();
    if (other >= 0 && other < rows.size()) {
      return argument(rows, (int) other, 0);
    }
    return arguments.size() > 2 ? argument(rows, row, 2) : null;
  }

  private @Nullable Object nth(Partition rows, int row, @Nullable Long n) {
    if (n != null) {
      long skip = n - 1;
      for (Frames.Rows stretch : frames.of(rows, row)) {
        if (skip < stretch.to() - stretch.from()) {
          return argument(rows, stretch.from() + (int) skip, 0);
        }
        skip -= stretch.to() - stretch.from();
      }
    }
    return null;
  }

  private @Nullable Object last(Partition rows, List<Frames.Rows> frame) {
    return frame.isEmpty() ? null : argument(rows, frame.get(frame.size() - 1).to() - 1, 0);
  }
}
