package dev.duroc.codegen;

import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.jspecify.annotations.Nullable;

/**
 * A nullable variable in generated code, for a value that different branches compute in different
 * ways.
 */
public final class NullableVariable {
  private final ParameterExpression content;
  private final @Nullable ParameterExpression isNull;

  public NullableVariable(ClassBuilder code, Class<?> type) {
    this.content = code.newVariable(type);
    this.isNull = GeneratedValue.hasNullFlag(type) ? code.newVariable(boolean.class) : null;
  }

  public void set(CodeBlock block, GeneratedValue value) {
    GeneratedValue converted = value.as((Class<?>) content.getType(), block);
    block.assign(content, converted.content());
    if (isNull != null) {
      block.assign(isNull, converted.isNull());
    }
  }

  public GeneratedValue value() {
    return isNull == null ? GeneratedValue.ofObject(content) : new GeneratedValue(isNull, content);
  }
}
