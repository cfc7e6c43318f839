package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import dev.duroc.codegen.Block;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Slot;
import dev.duroc.codegen.Subroutine;
import dev.duroc.codegen.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets rows from several places in a pipeline, such as an outer join's matched and unmatched rows,
 * share one copy of the code that follows.
 */
final class Confluence implements RowConsumer {
  private final List<Integer> fields;
  private final RowConsumer next;
  private final Map<Integer, Slot> slots = new HashMap<>();
  private @Nullable Subroutine rest;

  Confluence(List<Integer> fields, RowConsumer next) {
    this.fields = fields;
    this.next = next;
  }

  @Override
  public void accept(Block block, Row row) {
    for (int field : fields) {
      Value value = row.get(field, block);
      slots
          .computeIfAbsent(field, unused -> new Slot(block.code(), value.type()))
          .set(block, value);
    }
    if (rest == null) {
      rest = block.code().newSubroutine();
      next.accept(rest.body(), (field, unused) -> requireNonNull(slots.get(field)).value());
    }
    block.call(rest);
  }
}
