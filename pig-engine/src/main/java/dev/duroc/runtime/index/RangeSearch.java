package dev.duroc.runtime.index;

import dev.duroc.runtime.RecordCursor;
import java.util.Arrays;

/**
 * A depth-first search of a {@link RangeTree} for the rows in a range. It keeps the last node that
 * it read at each level, so searches for nearby ranges read little from disk.
 */
final class RangeSearch {
  private final RangeTree tree;
  private final IndexKey range = new IndexKey();
  private final Runnable checkCancelled;

  // By level: the node on the current path, its number, and the offset and number of its next
  // entry.
  private final byte[][] nodes;
  private final int[] numbers;
  private final int[] offsets;
  private final int[] children;

  private int level;
  private int found;

  RangeSearch(RangeTree tree, Runnable checkCancelled) {
    this.tree = tree;
    this.checkCancelled = checkCancelled;
    this.nodes = new byte[tree.height()][];
    this.numbers = new int[tree.height()];
    this.offsets = new int[tree.height()];
    this.children = new int[tree.height()];
    Arrays.fill(numbers, -1);
  }

  IndexKey range() {
    return range;
  }

  /** Starts a search for the current {@link #range}. */
  void start() {
    level = nodes.length;
    if (range.canMatch()) {
      descend(0);
    }
  }

  /** Moves to the next row in the range, or summary of such rows, if there is one. */
  boolean next() {
    while (level < nodes.length) {
      byte[] node = nodes[level];
      int entry = offsets[level];
      if (entry == node.length) {
        level++;
        continue;
      }
      int end = entry + RecordCursor.length(node, entry);
      int payload = RangeTree.payloadOffset(node, entry);
      offsets[level] = end;
      int child = children[level]++;
      int outside = range.firstDimensionOutside(node, RecordCursor.keyOffset(entry), payload);
      if (outside == 0) {
        // The rows are sorted by the first dimension, so all the rest are outside too.
        level = nodes.length;
      } else if (outside < 0) {
        if (level == 0 || (payload < end && contains(node, payload))) {
          found = level == 0 ? entry : payload;
          return true;
        }
        descend(child);
      }
    }
    return false;
  }

  /** The page that holds the record that was found. */
  byte[] page() {
    return nodes[level];
  }

  int offset() {
    return found;
  }

  private boolean contains(byte[] node, int summary) {
    int from = RecordCursor.keyOffset(summary);
    return range.size() > 0
        && range.firstDimensionOutside(node, from, RangeTree.payloadOffset(node, summary)) < 0;
  }

  private void descend(int number) {
    checkCancelled.run();
    level--;
    if (numbers[level] != number) {
      numbers[level] = number;
      nodes[level] = tree.node(level, number);
    }
    offsets[level] = 0;
    children[level] = number * RangeTree.FANOUT;
  }
}
