package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.algebra.GivenRows;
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
import org.jspecify.annotations.Nullable;

/** Plans rows that are known already. They travel packed, as one constant of the program. */
final class Constants {
  private Constants() {}

  static Flow plan(Values values) {
    List<RelDataTypeField> fields = values.getRowType().getFieldList();
    return plan(
        fields,
        Lists.transform(
            values.getTuples(),
            row ->
                new Tuple(
                    fields.stream()
                        .map(f -> Literals.value(row.get(f.getIndex()), f.getType()))
                        .toArray())));
  }

  static Flow plan(GivenRows given, Demand demand) {
    List<Integer> wanted = demand.fields(given);
    return plan(
        given.getRowType().getFieldList(),
        Lists.transform(
            given.rows(),
            row -> {
              @Nullable Object[] fields = new Object[row.size()];
              wanted.forEach(field -> fields[field] = row.get(field));
              return new Tuple(fields);
            }));
  }

  private static Flow plan(List<RelDataTypeField> fields, List<Tuple> tuples) {
    RowWriter packed = new RowWriter();
    tuples.forEach(packed::writeTuple);
    Bytes rows = new Bytes(packed.toArray());
    Flow.Source source =
        (block, next) -> {
          Expression reader = block.code().newObject(RowReader.class);
          Expression bytes = Expressions.call(block.code().constant(Bytes.class, rows), "array");
          block.call(reader, "start", bytes, Expressions.constant(0));
          Expression left =
              block.keep(
                  Expressions.call(
                      block.code().constant(Integer.class, tuples.size()), "intValue"));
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
