package dev.duroc.stage.pipeline;

import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;

/** Generates what happens to each row from some point of a pipeline on. It is asked only once. */
public interface RowConsumer {
  void accept(CodeBlock block, GeneratedRow row);
}
