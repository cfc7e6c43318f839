package dev.duroc.codegen;

import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.jspecify.annotations.Nullable;

/** A nullable variable, for a value that different branches work out in different ways. */
public final class Slot {
  private final ParameterExpression content;
  private final @Nullable ParameterExpression isNull;

  public Slot(ClassBuilder code, Class<?> type) {
    this.content = code.newVariable(type);
    this.isNull = Value.hasNullFlag(type) ? code.newVariable(boolean.class) : null;
  }

  public void set(Block block, Value value) {
    Value converted = value.as((Class<?>) content.getType(), block);
    block.assign(content, converted.content());
    if (isNull != null) {
      block.assign(isNull, converted.isNull());
    }
  }

  public Value value() {
    return isNull == null ? Value.ofObject(content) : new Value(isNull, content);
  }
}
