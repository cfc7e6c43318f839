package dev.duroc.runtime.window;

import static java.util.Objects.requireNonNull;

import dev.duroc.memory.PagedList;
import dev.duroc.value.Tuple;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one partition, in order, and which of them tie. */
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

  /** A list for whatever else grows with the partition. */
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

  /** How many different sort keys come before a row's. */
  int peerGroup(int row) {
    return peerGroups.getInt(row);
  }

  int firstPeer(int row) {
    return groupStart(peerGroup(row));
  }

  /** The row after the last that ties with this one. */
  int endOfPeers(int row) {
    return groupStart(peerGroup(row) + 1);
  }

  /** Where a group of tied rows starts, or that end of the partition if there is no such group. */
  int groupStart(long group) {
    return group >= groupStarts.size() ? size() : groupStarts.getInt((int) Math.max(0, group));
  }
}
