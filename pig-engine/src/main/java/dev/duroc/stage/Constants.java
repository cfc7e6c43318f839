package dev.duroc.stage;

import dev.duroc.codegen.Block;
import dev.duroc.codegen.Literals;
import dev.duroc.codegen.Tuples;
import dev.duroc.codegen.Value;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.runtime.Split;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexLiteral;

/** Plans VALUES. The rows travel packed, as one constant of the program. */
final class Constants {
  private Constants() {}

  static Flow plan(Values values) {
    List<RelDataTypeField> fields = values.getRowType().getFieldList();
    RowWriter packed = new RowWriter();
    for (List<RexLiteral> row : values.getTuples()) {
      packed.writeTuple(
          new Tuple(
              fields.stream()
                  .map(f -> Literals.value(row.get(f.getIndex()), f.getType()))
                  .toArray()));
    }
    Bytes rows = new Bytes(packed.toArray());
    Flow.Source source =
        (block, next) -> {
          Expression reader = block.code().newObject(RowReader.class);
          Expression bytes = Expressions.call(block.code().constant(Bytes.class, rows), "array");
          block.call(reader, "start", bytes, Expressions.constant(0));
          Expression left = block.keep(Expressions.constant(values.getTuples().size()));
          Block each = block.loop(Expressions.greaterThan(left, Expressions.constant(0)));
          each.assign(left, Expressions.subtract(left, Expressions.constant(1)));
          Value tuple = Value.of(each.keep(Expressions.call(reader, "readTuple")));
          next.accept(
              each,
              (field, where) ->
                  Tuples.field(tuple, field, where).asType(fields.get(field).getType(), where));
        };
    return Flow.from(source, List.of(new Split.Whole()));
  }
}
