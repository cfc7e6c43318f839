package dev.duroc.runtime.window;

import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one partition, in order, and which of them tie. */
final class Partition {
  private final List<Tuple> rows = new ArrayList<>();
  private int[] peerGroups = new int[4];
  private int[] groupStarts = new int[4];
  private int groupCount;

  void add(Tuple row, boolean startsPeers) {
    if (size() == peerGroups.length) {
      peerGroups = Arrays.copyOf(peerGroups, 2 * size());
      groupStarts = Arrays.copyOf(groupStarts, 2 * size());
    }
    if (startsPeers) {
      groupStarts[groupCount++] = size();
    }
    peerGroups[size()] = groupCount - 1;
    rows.add(row);
  }

  int size() {
    return rows.size();
  }

  @Nullable Object field(int row, int field) {
    return rows.get(row).get(field);
  }

  /** How many different sort keys come before a row's. */
  int peerGroup(int row) {
    return peerGroups[row];
  }

  int firstPeer(int row) {
    return groupStarts[peerGroups[row]];
  }

  /** The row after the last that ties with this one. */
  int endOfPeers(int row) {
    return groupStart(peerGroups[row] + 1);
  }

  /** Where a group of tied rows starts, or that end of the partition if there is no such group. */
  int groupStart(long group) {
    return group >= groupCount ? size() : groupStarts[(int) Math.max(0, group)];
  }
}
