package dev.duroc.stage;

import dev.duroc.algebra.Plans;
import dev.duroc.algebra.TextLayout;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.format.TextWriter;
import dev.duroc.row.Buffer;
import dev.duroc.row.RowWriter;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;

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

  /** Lines of text. Each chunk holds those of one part, and starts with its number. */
  static RowConsumer text(RelNode plan, TextLayout layout) {
    return (block, row) -> {
      Expression writer = newWriter(TextWriter.class, block);
      Expression part = block.code().newVariable(int.class);
      if (layout.parted()) {
        Expression next = row.get(Plans.width(plan) - 1, block).content();
        block.when(Expressions.notEqual(part, next)).call(ClassBuilder.TASK, "send", writer);
        block.assign(part, next);
      }
      block
          .when(Expressions.equal(Expressions.call(writer, "size"), Expressions.constant(0)))
          .call(writer, "putInt", part);
      writeLine(row, plan, layout, writer, block);
      block.call(ClassBuilder.TASK, "offer", writer);
    };
  }

  /** Adds a row of a plan to a {@link TextWriter}. */
  static void writeLine(Row row, RelNode plan, TextLayout layout, Expression writer, Block block) {
    List<RelDataTypeField> fields = plan.getRowType().getFieldList();
    Expression delimiter = Expressions.constant((int) layout.delimiter());
    if (layout.schemaless()) {
      block.call(writer, "writeFields", row.get(0, block).content(), delimiter);
    } else {
      for (int field = 0; field < fields.size() - (layout.parted() ? 1 : 0); field++) {
        if (field > 0) {
          block.call(writer, "putByte", delimiter);
        }
        writeField(row.get(field, block), fields.get(field).getType(), writer, block);
      }
    }
    block.call(writer, "putByte", Expressions.constant((int) '\n'));
  }

  private static void writeField(Value field, RelDataType type, Expression writer, Block block) {
    Class<?> held = ExpressionCompiler.classOf(type);
    Value value = field.forWriting(held, block);
    block
        .when(Logic.not(value.isNull()))
        .call(writer, "write" + Packing.suffix(held), value.content());
  }

  private static Expression newWriter(Class<? extends Buffer> type, Block block) {
    Expression writer = block.code().newObject(type);
    block.code().newPhase().call(ClassBuilder.TASK, "send", writer);
    return writer;
  }
}
