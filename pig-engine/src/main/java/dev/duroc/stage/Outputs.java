package dev.duroc.stage;

import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Value;
import dev.duroc.format.TextWriter;
import dev.duroc.row.Buffer;
import dev.duroc.row.RowWriter;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;

/** The sinks of a last stage, which send whole rows to the stage's reader. */
final class Outputs {
  private Outputs() {}

  /** Rows as {@link PackedRows} reads them. */
  static RowConsumer packed(RelNode plan) {
    return (block, row) -> {
      Expression writer = newWriter(RowWriter.class, block);
      // The marker gives a length to a row that has no fields.
      block.call(writer, "writeNull");
      Packing.of(plan, Demand.EVERYTHING).write(row, writer, block);
      block.call(ClassBuilder.TASK, "offer", writer);
    };
  }

  static RowConsumer text(RelNode plan, byte delimiter, boolean schemaless) {
    Expression separator = Expressions.constant((int) delimiter);
    return (block, row) -> {
      Expression writer = newWriter(TextWriter.class, block);
      if (schemaless) {
        block.call(writer, "writeFields", row.get(0, block).content(), separator);
      } else {
        Packing.of(plan, Demand.EVERYTHING)
            .fields()
            .forEach(
                (field, type) -> {
                  if (field > 0) {
                    block.call(writer, "putByte", separator);
                  }
                  Value value = row.get(field, block).forWriting(type, block);
                  block
                      .when(Logic.not(value.isNull()))
                      .call(writer, "write" + Packing.suffix(type), value.content());
                });
      }
      block.call(writer, "putByte", Expressions.constant((int) '\n'));
      block.call(ClassBuilder.TASK, "offer", writer);
    };
  }

  private static Expression newWriter(Class<? extends Buffer> type, Block block) {
    Expression writer = block.code().newObject(type);
    block.code().newPhase().call(ClassBuilder.TASK, "send", writer);
    return writer;
  }
}
