package dev.duroc.explain;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.InMemoryScan;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** The first rows of a file, and those of them that stand in for the file just now. */
final class InputSample {
  private final FileScan scan;
  private final InMemoryScan standIn;
  private final List<Tuple> pool = new ArrayList<>();
  private final BitSet chosen = new BitSet();
  private boolean whole;

  InputSample(FileScan scan) {
    this.scan = scan;
    this.standIn = new InMemoryScan(scan, () -> chosen.stream().mapToObj(pool::get).toList());
  }

  FileScan scan() {
    return scan;
  }

  RelNode standIn() {
    return standIn;
  }

  int size() {
    return pool.size();
  }

  /** Whether the file has no other rows. */
  boolean isWhole() {
    return whole;
  }

  /** Takes what the file gave when it was asked for its first {@code asked} rows. */
  void start(List<Tuple> first, int asked) {
    pool.clear();
    pool.addAll(first);
    whole = first.size() < asked;
  }

  /** Takes more rows of the file, apart from any that it may have already. */
  void add(List<Tuple> rows) {
    Set<Tuple> present = new HashSet<>(pool);
    rows.stream().filter(row -> !present.contains(row)).forEach(pool::add);
  }

  /** The places in the pool of the rows that stand in for the file. */
  BitSet chosen() {
    return chosen;
  }
}
