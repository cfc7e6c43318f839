package dev.duroc.stage;

import dev.duroc.codegen.Block;
import dev.duroc.codegen.Row;

/** Generates what happens to each row from some point of a pipeline on. It is asked only once. */
interface RowConsumer {
  void accept(Block block, Row row);
}
