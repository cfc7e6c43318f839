package dev.duroc.database;

import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Rows that have been planned, and are computed on demand. */
record RowSource(List<RelDataType> types, Consumer<Consumer<@Nullable Object[]>> runner) {
  static final RowSource NONE = new RowSource(List.of(), each -> {});

  void forEach(Consumer<@Nullable Object[]> action) {
    runner.accept(action);
  }
}
