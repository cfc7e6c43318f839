package dev.duroc.database;

import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Rows that are planned, and that are worked out when they are asked for. */
record RowSource(List<RelDataType> types, Consumer<Consumer<@Nullable Object[]>> runner) {
  static final RowSource NONE = new RowSource(List.of(), each -> {});

  void forEach(Consumer<@Nullable Object[]> action) {
    runner.accept(action);
  }
}
