package dev.duroc.stage.pipeline;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.format.TextWriter;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.stage.required.RequiredProperties;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Generates the code that packs some fields of a row into bytes, and that unpacks them.
 *
 * @param fields the class of each field's values, by field, in the order they are packed
 */
public record RowPacker(ImmutableMap<Integer, Class<?>> fields) {
  public static RowPacker of(RelNode node, RequiredProperties required) {
    return of(node.getRowType(), required.fields(node));
  }

  public static RowPacker of(RelDataType rowType, List<Integer> fields) {
    ImmutableMap.Builder<Integer, Class<?>> classes = ImmutableMap.builder();
    for (int field : fields) {
      classes.put(field, ExpressionCompiler.classOf(rowType.getFieldList().get(field).getType()));
    }
    return new RowPacker(classes.buildOrThrow());
  }

  /** Returns a packer with one more field in front. */
  public RowPacker prepend(int field, Class<?> type) {
    return new RowPacker(
        ImmutableMap.<Integer, Class<?>>builder().put(field, type).putAll(fields).buildOrThrow());
  }

  /** Packs a row into a new writer, and returns the writer. */
  public Expression pack(GeneratedRow row, CodeBlock block) {
    Expression writer = newWriter(block);
    write(row, writer, block);
    return writer;
  }

  /** Returns a {@link RowWriter} that is cleared each time execution reaches this point. */
  public static Expression newWriter(CodeBlock block) {
    Expression writer = block.code().newObject(RowWriter.class);
    block.call(writer, "clear");
    return writer;
  }

  public static Expression slice(Expression writer) {
    return Expressions.call(writer, "slice");
  }

  public void write(GeneratedRow row, Expression writer, CodeBlock block) {
    fields.forEach((field, type) -> write(row.get(field, block), type, writer, block));
  }

  static void write(GeneratedValue value, Class<?> type, Expression writer, CodeBlock block) {
    boolean decimal = type == BigDecimal.class && value.type() == MutableDecimal.class;
    GeneratedValue writable = decimal ? value : value.forWriting(type, block);
    CodeBlock.Branches branches = block.branch(writable.isNull());
    branches.then().call(writer, "writeNull");
    branches
        .otherwise()
        .call(writer, "write" + (decimal ? "Decimal" : suffix(type)), writable.content());
  }

  /**
   * Writes a non-null tuple, or a count in its place, as a tagged value, directly from its fields
   * if the row has them.
   */
  public static void writeTuple(GeneratedRow row, int field, Expression writer, CodeBlock block) {
    List<GeneratedValue> tupleFields = row.tupleFields(field);
    if (tupleFields == null) {
      GeneratedValue value = row.get(field, block);
      block.call(
          writer, value.type() == long.class ? "writeAsValue" : "writeValue", value.content());
      return;
    }
    block.call(writer, "startTuple", Expressions.constant(tupleFields.size()));
    for (GeneratedValue tupleField : tupleFields) {
      boolean unboxed =
          Set.of(int.class, long.class, double.class, Slice.class).contains(tupleField.type());
      GeneratedValue writable = unboxed ? tupleField : tupleField.as(Object.class, block);
      CodeBlock.Branches branches = block.branch(writable.isNull());
      branches.then().call(writer, "writeNull");
      branches
          .otherwise()
          .call(writer, unboxed ? "writeAsValue" : "writeValue", writable.content());
    }
  }

  /** Unpacks the row in a {@link Slice}. */
  public GeneratedRow unpack(Expression slice, CodeBlock block) {
    Expression reader = block.code().newObject(RowReader.class);
    block.call(reader, "start", slice);
    return read(reader, block);
  }

  public GeneratedRow read(Expression reader, CodeBlock block) {
    Map<Integer, GeneratedValue> values = new HashMap<>();
    fields.forEach((field, type) -> values.put(field, read(type, reader, block)));
    return GeneratedRow.of(values);
  }

  private static GeneratedValue read(Class<?> type, Expression reader, CodeBlock block) {
    boolean decimal = type == BigDecimal.class || type == MutableDecimal.class;
    if (!type.isPrimitive() && type != String.class && !decimal) {
      return GeneratedValue.ofObject(block.toVariable(Expressions.call(reader, "readValue")))
          .as(type, block);
    }
    Expression isNull = block.toVariable(Expressions.call(reader, "skipIfNull"));
    CodeBlock present = block.when(BooleanExpressions.not(isNull));
    if (type.isPrimitive()) {
      return new GeneratedValue(
          isNull, present.toVariable(Expressions.call(reader, "read" + suffix(type))));
    }
    Expression holder = block.code().newObject(decimal ? MutableDecimal.class : Slice.class);
    present.call(reader, decimal ? "readDecimal" : "readText", holder);
    return new GeneratedValue(isNull, holder);
  }

  /**
   * Returns the suffix that denotes a class in the method names of {@link RowWriter}, {@link
   * SortKeyEncoder} and {@link TextWriter}.
   */
  static String suffix(Class<?> type) {
    if (type.isPrimitive()) {
      return CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, type.getName());
    }
    return type == String.class ? "Text" : "Value";
  }
}
