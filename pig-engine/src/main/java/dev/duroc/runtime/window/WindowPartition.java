package dev.duroc.runtime.window;

import static java.util.Objects.requireNonNull;

import dev.duroc.memory.PagedList;
import dev.duroc.value.Tuple;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one window partition, in order, with their peer groups. */
final class WindowPartition {
  private final Supplier<PagedList> newList;
  private final PagedList rows;
  private final PagedList peerGroups;
  private final PagedList groupStarts;

  WindowPartition(Supplier<PagedList> newList) {
    this.newList = newList;
    this.rows = newList.get();
    this.peerGroups = newList.get();
    this.groupStarts = newList.get();
  }

  /** Creates a list that can spill, for other data that grows with the partition. */
  PagedList newList() {
    return newList.get();
  }

  void add(Tuple row, boolean startsPeers) {
    if (startsPeers) {
      groupStarts.add(size());
    }
    peerGroups.add(groupStarts.size() - 1);
    rows.add(row);
  }

  int size() {
    return rows.size();
  }

  @Nullable Object field(int row, int field) {
    return ((Tuple) requireNonNull(rows.get(row))).get(field);
  }

  /**
   * Returns the index of a row's peer group, which is the number of distinct sort keys that precede
   * its own.
   */
  int peerGroup(int row) {
    return peerGroups.getInt(row);
  }

  int firstPeer(int row) {
    return groupStart(peerGroup(row));
  }

  /** Returns the row after the last peer of {@code row}. */
  int endOfPeers(int row) {
    return groupStart(peerGroup(row) + 1);
  }

  /**
   * Returns the first row of a peer group, or the nearer end of the partition if there is no such
   * group.
   */
  int groupStart(long group) {
    return group >= groupStarts.size() ? size() : groupStarts.getInt((int) Math.max(0, group));
  }
}
