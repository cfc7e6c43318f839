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

/**
 * A sample of a file's first rows, and the subset of them that currently substitutes for the file.
 */
final class InputSample {
  private final FileScan scan;
  private final InMemoryScan substitute;
  private final List<Tuple> pool = new ArrayList<>();
  private final BitSet chosen = new BitSet();
  private boolean complete;

  InputSample(FileScan scan) {
    this.scan = scan;
    this.substitute = new InMemoryScan(scan, () -> chosen.stream().mapToObj(pool::get).toList());
  }

  FileScan scan() {
    return scan;
  }

  RelNode substitute() {
    return substitute;
  }

  int size() {
    return pool.size();
  }

  /** Whether the sample contains the entire file. */
  boolean isComplete() {
    return complete;
  }

  /** Replaces the sample with the result of reading the file's first {@code requested} rows. */
  void reset(List<Tuple> first, int requested) {
    pool.clear();
    pool.addAll(first);
    complete = first.size() < requested;
  }

  /** Adds more rows of the file, skipping any that are already in the sample. */
  void add(List<Tuple> rows) {
    Set<Tuple> present = new HashSet<>(pool);
    rows.stream().filter(row -> !present.contains(row)).forEach(pool::add);
  }

  /** The indexes in the pool of the rows that substitute for the file. */
  BitSet chosen() {
    return chosen;
  }
}
