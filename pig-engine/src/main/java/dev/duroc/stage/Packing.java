package dev.duroc.stage;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.format.TextWriter;
import dev.duroc.row.Decimal;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.row.SortKeys;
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
record Packing(ImmutableMap<Integer, Class<?>> fields) {
  static Packing of(RelNode node, Demand demand) {
    return of(node.getRowType(), demand.fields(node));
  }

  static Packing of(RelDataType rowType, List<Integer> fields) {
    ImmutableMap.Builder<Integer, Class<?>> classes = ImmutableMap.builder();
    for (int field : fields) {
      classes.put(field, ExpressionCompiler.classOf(rowType.getFieldList().get(field).getType()));
    }
    return new Packing(classes.buildOrThrow());
  }

  /** A packing that has one more field in front. */
  Packing after(int field, Class<?> type) {
    return new Packing(
        ImmutableMap.<Integer, Class<?>>builder().put(field, type).putAll(fields).buildOrThrow());
  }

  /** Packs a row into a new writer, and returns that. */
  Expression pack(Row row, Block block) {
    Expression writer = newWriter(block);
    write(row, writer, block);
    return writer;
  }

  /** A {@link RowWriter} that is empty each time the block gets here. */
  static Expression newWriter(Block block) {
    Expression writer = block.code().newObject(RowWriter.class);
    block.call(writer, "clear");
    return writer;
  }

  static Expression slice(Expression writer) {
    return Expressions.call(writer, "slice");
  }

  void write(Row row, Expression writer, Block block) {
    fields.forEach((field, type) -> write(row.get(field, block), type, writer, block));
  }

  static void write(Value value, Class<?> type, Expression writer, Block block) {
    boolean decimal = type == BigDecimal.class && value.type() == Decimal.class;
    Value held = decimal ? value : value.forWriting(type, block);
    Block.Branches branches = block.branch(held.isNull());
    branches.then().call(writer, "writeNull");
    branches
        .otherwise()
        .call(writer, "write" + (decimal ? "Decimal" : suffix(type)), held.content());
  }

  /** Writes a tuple that is not null as a value, from its parts if the row has them. */
  static void writeTuple(Row row, int field, Expression writer, Block block) {
    List<Value> parts = row.parts(field);
    if (parts == null) {
      block.call(writer, "writeValue", row.get(field, block).content());
      return;
    }
    block.call(writer, "startTuple", Expressions.constant(parts.size()));
    for (Value part : parts) {
      boolean unboxed =
          Set.of(int.class, long.class, double.class, Slice.class).contains(part.type());
      Value held = unboxed ? part : part.as(Object.class, block);
      Block.Branches branches = block.branch(held.isNull());
      branches.then().call(writer, "writeNull");
      branches.otherwise().call(writer, unboxed ? "writeAsValue" : "writeValue", held.content());
    }
  }

  /** Unpacks the row in a {@link Slice}. */
  Row unpack(Expression slice, Block block) {
    Expression reader = block.code().newObject(RowReader.class);
    block.call(reader, "start", slice);
    return read(reader, block);
  }

  Row read(Expression reader, Block block) {
    Map<Integer, Value> values = new HashMap<>();
    fields.forEach((field, type) -> values.put(field, read(type, reader, block)));
    return Row.of(values);
  }

  private static Value read(Class<?> type, Expression reader, Block block) {
    boolean decimal = type == BigDecimal.class || type == Decimal.class;
    if (!type.isPrimitive() && type != String.class && !decimal) {
      return Value.ofObject(block.keep(Expressions.call(reader, "readValue"))).as(type, block);
    }
    Expression isNull = block.keep(Expressions.call(reader, "skipIfNull"));
    Block present = block.when(Logic.not(isNull));
    if (type.isPrimitive()) {
      return new Value(isNull, present.keep(Expressions.call(reader, "read" + suffix(type))));
    }
    Expression holder = block.code().newObject(decimal ? Decimal.class : Slice.class);
    present.call(reader, decimal ? "readDecimal" : "readText", holder);
    return new Value(isNull, holder);
  }

  /** How the methods of {@link RowWriter}, {@link SortKeys} and {@link TextWriter} name a class. */
  static String suffix(Class<?> type) {
    if (type.isPrimitive()) {
      return CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, type.getName());
    }
    return type == String.class ? "Text" : "Value";
  }
}
