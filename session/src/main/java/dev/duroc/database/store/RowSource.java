package dev.duroc.database.store;

import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Rows that have been planned, and are computed on demand. */
public record RowSource(List<RelDataType> types, Consumer<Consumer<@Nullable Object[]>> runner) {

  public void forEach(Consumer<@Nullable Object[]> action) {
    runner.accept(action);
  }
}
