package dev.duroc.runtime.window;

import dev.duroc.optimize.WindowNode;
import dev.duroc.value.ValueComparator;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the window frame of each row.
 *
 * @param key the field of the first sort key, for a frame whose bounds are values of that key
 */
public record WindowFrames(WindowNode.Frame frame, int key, boolean descending, boolean nullsLast)
    implements Serializable {
  /** The rows in {@code [from, to)}. */
  record Rows(int from, int to) {}

  /**
   * Returns the frame of a row: one range, or up to three if the frame excludes rows. Empty ranges
   * are omitted.
   */
  List<Rows> of(WindowPartition partition, int row) {
    int from = edge(frame.first(), false, partition, row);
    int to = edge(frame.last(), true, partition, row);
    Rows self = new Rows(row, row + 1);
    Rows before = new Rows(0, partition.firstPeer(row));
    Rows after = new Rows(partition.endOfPeers(row), to);
    List<Rows> allowed =
        switch (frame.exclusion()) {
          case EXCLUDE_NO_OTHER -> List.of(new Rows(from, to));
          case EXCLUDE_CURRENT_ROW -> List.of(new Rows(0, row), new Rows(row + 1, to));
          case EXCLUDE_GROUP -> List.of(before, after);
          case EXCLUDE_TIES -> List.of(before, self, after);
        };
    List<Rows> ranges = new ArrayList<>();
    for (Rows rows : allowed) {
      if (Math.max(from, rows.from) < Math.min(to, rows.to)) {
        ranges.add(new Rows(Math.max(from, rows.from), Math.min(to, rows.to)));
      }
    }
    return ranges;
  }

  /** Returns the frame's first row or, if {@code end} is true, the row after its last. */
  private int edge(WindowNode.Bound bound, boolean end, WindowPartition partition, int row) {
    return switch (bound.kind()) {
      case START -> 0;
      case END -> partition.size();
      case GROUPS ->
          partition.groupStart(partition.peerGroup(row) + bound.amount() + (end ? 1 : 0));
      case ROWS ->
          (int) Math.max(0, Math.min(partition.size(), row + bound.amount() + (end ? 1 : 0)));
      case VALUE -> search(partition.field(row, (int) bound.amount()), end, partition);
    };
  }

  /**
   * Returns the first row whose key sorts at or after {@code value} or, if {@code end} is true,
   * strictly after it.
   */
  private int search(@Nullable Object value, boolean end, WindowPartition partition) {
    int low = 0;
    int high = partition.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = compare(partition.field(middle, key), value);
      if (order < 0 || (end && order == 0)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      int order = Boolean.compare(left == null, right == null);
      return nullsLast ? order : -order;
    }
    // The bound for an integer key is a decimal, so that it cannot overflow.
    Object widened =
        right instanceof BigDecimal && (left instanceof Integer || left instanceof Long)
            ? BigDecimal.valueOf(((Number) left).longValue())
            : left;
    return descending
        ? ValueComparator.compare(right, widened)
        : ValueComparator.compare(widened, right);
  }
}
