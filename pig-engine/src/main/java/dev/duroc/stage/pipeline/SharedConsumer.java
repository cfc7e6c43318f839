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
 * Lets rows from several points in a pipeline, such as an outer join's matched and unmatched rows,
 * share one copy of the downstream code.
 */
public final class SharedConsumer implements RowConsumer {
  private final List<Integer> fields;
  private final RowConsumer next;
  private final Map<Integer, NullableVariable> variables = new HashMap<>();
  private @Nullable Subroutine downstream;

  public SharedConsumer(List<Integer> fields, RowConsumer next) {
    this.fields = fields;
    this.next = next;
  }

  @Override
  public void accept(CodeBlock block, GeneratedRow row) {
    for (int field : fields) {
      GeneratedValue value = row.get(field, block);
      variables
          .computeIfAbsent(field, unused -> new NullableVariable(block.code(), value.type()))
          .set(block, value);
    }
    if (downstream == null) {
      downstream = block.code().newSubroutine();
      next.accept(
          downstream.body(), (field, unused) -> requireNonNull(variables.get(field)).value());
    }
    block.call(downstream);
  }
}
