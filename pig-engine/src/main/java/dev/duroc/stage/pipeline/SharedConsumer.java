package dev.duroc.stage.pipeline;

import static java.util.Objects.requireNonNull;

import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.codegen.NullableVariable;
import dev.duroc.codegen.Subroutine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets rows from several places in a pipeline, such as an outer join's matched and unmatched rows,
 * share one copy of the code that follows.
 */
public final class SharedConsumer implements RowConsumer {
  private final List<Integer> fields;
  private final RowConsumer next;
  private final Map<Integer, NullableVariable> slots = new HashMap<>();
  private @Nullable Subroutine rest;

  public SharedConsumer(List<Integer> fields, RowConsumer next) {
    this.fields = fields;
    this.next = next;
  }

  @Override
  public void accept(CodeBlock block, GeneratedRow row) {
    for (int field : fields) {
      GeneratedValue value = row.get(field, block);
      slots
          .computeIfAbsent(field, unused -> new NullableVariable(block.code(), value.type()))
          .set(block, value);
    }
    if (rest == null) {
      rest = block.code().newSubroutine();
      next.accept(rest.body(), (field, unused) -> requireNonNull(slots.get(field)).value());
    }
    block.call(rest);
  }
}
