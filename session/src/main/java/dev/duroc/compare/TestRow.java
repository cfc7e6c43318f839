package dev.duroc.compare;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a table, with each field as a string. */
record TestRow(List<@Nullable String> cells) {
  @Nullable String get(int column) {
    return cells.get(column);
  }

  TestRow with(int column, @Nullable String cell) {
    List<@Nullable String> changed = new ArrayList<>(cells);
    changed.set(column, cell);
    return new TestRow(changed);
  }
}
