package dev.duroc.stage.pipeline;

import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;

/**
 * Generates the code that consumes each row at some point in a pipeline. It is called only once.
 */
public interface RowConsumer {
  void accept(CodeBlock block, GeneratedRow row);
}
