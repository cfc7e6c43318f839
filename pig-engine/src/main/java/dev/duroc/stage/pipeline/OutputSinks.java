package dev.duroc.stage.pipeline;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.TextOutputFormat;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.format.TextWriter;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.RowWriter;
import dev.duroc.stage.required.RequiredProperties;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;

/** The sinks of a final stage, which send complete rows to the stage's reader. */
public final class OutputSinks {
  private OutputSinks() {}

  /** A sink that writes rows in the format that {@link PackedRowIterator} reads. */
  public static RowConsumer packed(RelNode plan) {
    return (block, row) -> {
      Expression writer = newWriter(RowWriter.class, block);
      // The marker byte keeps a row with no fields from being empty.
      block.call(writer, "writeNull");
      RowPacker.of(plan, RequiredProperties.EVERYTHING).write(row, writer, block);
      block.call(ClassBuilder.TASK, "offer", writer);
    };
  }

  /**
   * A sink that writes lines of text. Each chunk holds lines of one part, and starts with the
   * part's number.
   */
  public static RowConsumer text(RelNode plan, TextOutputFormat layout) {
    return (block, row) -> {
      Expression writer = newWriter(TextWriter.class, block);
      Expression part = block.code().newVariable(int.class);
      if (layout.partitioned()) {
        Expression next = row.get(RelNodes.width(plan) - 1, block).content();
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

  /** Writes a row of a plan to a {@link TextWriter}, as one line. */
  public static void writeLine(
      GeneratedRow row, RelNode plan, TextOutputFormat layout, Expression writer, CodeBlock block) {
    List<RelDataTypeField> fields = plan.getRowType().getFieldList();
    Expression delimiter = Expressions.constant((int) layout.delimiter());
    if (layout.schemaless()) {
      block.call(writer, "writeFields", row.get(0, block).content(), delimiter);
    } else {
      for (int field = 0; field < fields.size() - (layout.partitioned() ? 1 : 0); field++) {
        if (field > 0) {
          block.call(writer, "putByte", delimiter);
        }
        writeField(row.get(field, block), fields.get(field).getType(), writer, block);
      }
    }
    block.call(writer, "putByte", Expressions.constant((int) '\n'));
  }

  private static void writeField(
      GeneratedValue field, RelDataType type, Expression writer, CodeBlock block) {
    Class<?> javaClass = ExpressionCompiler.classOf(type);
    GeneratedValue value = field.forWriting(javaClass, block);
    block
        .when(BooleanExpressions.not(value.isNull()))
        .call(writer, "write" + RowPacker.suffix(javaClass), value.content());
  }

  private static Expression newWriter(Class<? extends ByteArrayBuilder> type, CodeBlock block) {
    Expression writer = block.code().newObject(type);
    block.code().newPhase().call(ClassBuilder.TASK, "send", writer);
    return writer;
  }
}
