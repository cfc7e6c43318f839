package dev.duroc.runtime.index;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A packed R-tree, bulk-loaded from rows in the order of their {@link IndexKey}s. It is a B-tree on
 * the first dimension and, as an interval tree does, skips subtrees by the others. Each node is a
 * page, so the tree can spill. It is immutable once built, so tasks can share it.
 *
 * <p>A leaf has a record for each row. Any other node has a record for each child, whose key is the
 * least in each dimension of the rows below it. If those rows have a {@linkplain RowSummarizer
 * summary}, the payload is a further record: their greatest keys, and the summary.
 */
final class RangeTree {
  static final int FANOUT = 16;

  /** The nodes at one height, and the entries of the node that is being filled. */
  private static final class Level {
    final List<Page> nodes = new ArrayList<>();
    final ByteArrayBuilder pending = new ByteArrayBuilder();
    int pendingCount;
  }

  private final List<Level> levels = new ArrayList<>(List.of(new Level()));
  private final PageStore store;
  private final RowSummarizer summarizer;

  private RangeTree(PageStore store, RowSummarizer summarizer) {
    this.store = store;
    this.summarizer = summarizer;
  }

  /** Builds a tree for each branch from the sorted records that {@link IndexKey#addTo} wrote. */
  static List<RangeTree> allOf(
      RecordCursor sorted, int branches, RowSummarizer summarizer, PageStore store) {
    List<RangeTree> trees =
        Stream.generate(() -> new RangeTree(store, summarizer)).limit(branches).toList();
    while (sorted.next()) {
      RangeTree tree = trees.get(sorted.key().bytes()[sorted.key().from()]);
      tree.add(0, sorted.payload());
    }
    trees.forEach(RangeTree::finish);
    return trees;
  }

  /** The number of levels. The leaves are level 0, and the last level has only the root. */
  int height() {
    return levels.size();
  }

  /** Reads a node. Its children are numbered from {@code number * FANOUT}. */
  byte[] node(int level, int number) {
    return levels.get(level).nodes.get(number).read();
  }

  private void add(int height, Slice record) {
    if (height == levels.size()) {
      levels.add(new Level());
    }
    Level level = levels.get(height);
    level.pending.put(record);
    if (++level.pendingCount == FANOUT) {
      seal(height);
    }
  }

  private void finish() {
    for (int height = 0; height < levels.size() - 1; height++) {
      if (levels.get(height).pendingCount > 0) {
        seal(height);
      }
    }
    Level top = levels.get(levels.size() - 1);
    top.nodes.add(store.take(top.pending));
  }

  private void seal(int height) {
    Level level = levels.get(height);
    byte[] node = level.pending.toArray();
    int[] entries = new int[level.pendingCount];
    for (int i = 1; i < entries.length; i++) {
      entries[i] = entries[i - 1] + RecordCursor.length(node, entries[i - 1]);
    }
    level.nodes.add(store.wrap(node));
    level.pending.clear();
    level.pendingCount = 0;

    Slice least = extremes(node, entries, -1);
    ByteArrayBuilder parentEntry = new ByteArrayBuilder();
    boolean summarizes = !summarizer.isEmpty() && least.length() > 0;
    RecordCursor.append(
        parentEntry, least, summarizes ? summary(node, entries, height == 0) : new Slice());
    add(height + 1, parentEntry.slice());
  }

  /** Returns the record that summarises a node, or nothing if its rows must be read one by one. */
  private Slice summary(byte[] node, int[] entries, boolean leaf) {
    int[] records = entries.clone();
    for (int i = 0; i < entries.length && !leaf; i++) {
      records[i] = payloadOffset(node, entries[i]);
      if (records[i] == entries[i] + RecordCursor.length(node, entries[i])) {
        return new Slice();
      }
    }
    ByteArrayBuilder record = new ByteArrayBuilder();
    List<Tuple> rows =
        Arrays.stream(records)
            .mapToObj(at -> summarizer.unpack(node, payloadOffset(node, at)))
            .toList();
    try {
      RecordCursor.append(record, extremes(node, records, 1), summarizer.summarize(rows));
    } catch (DurocException e) {
      // A sum that overflows is an error only if a probe matches its rows.
      return new Slice();
    }
    return record.slice();
  }

  /**
   * Returns the least key of some records in each dimension or, if {@code sign} is 1, the greatest.
   * It has no dimensions if one of theirs has none.
   */
  private static Slice extremes(byte[] node, int[] records, int sign) {
    int[] headers = new int[records.length];
    for (int i = 0; i < records.length; i++) {
      if (RecordCursor.keyLength(node, records[i]) == 0) {
        return new Slice();
      }
      headers[i] = RecordCursor.keyOffset(records[i]);
    }
    ByteArrayBuilder key = new ByteArrayBuilder();
    while (headers[0] < payloadOffset(node, records[0])) {
      int best = headers[0];
      for (int i = 0; i < headers.length; i++) {
        best = sign * IndexKey.compare(node, headers[i], node, best) > 0 ? headers[i] : best;
        headers[i] = IndexKey.after(node, headers[i]);
      }
      key.put(node, best, IndexKey.after(node, best) - best);
    }
    return key.slice();
  }

  static int payloadOffset(byte[] node, int record) {
    return RecordCursor.keyOffset(record) + RecordCursor.keyLength(node, record);
  }
}
