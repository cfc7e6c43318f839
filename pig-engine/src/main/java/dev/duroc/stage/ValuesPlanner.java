package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.algebra.InMemoryScan;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.codegen.LiteralGenerator;
import dev.duroc.codegen.TupleGenerator;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.runtime.Split;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** Plans rows that are already in memory. They are packed into one constant of the pipeline. */
final class ValuesPlanner {
  private ValuesPlanner() {}

  static PipelineBuilder plan(Values values) {
    List<RelDataTypeField> fields = values.getRowType().getFieldList();
    return plan(
        fields,
        Lists.transform(
            values.getTuples(),
            row ->
                new Tuple(
                    fields.stream()
                        .map(f -> LiteralGenerator.value(row.get(f.getIndex()), f.getType()))
                        .toArray())));
  }

  static PipelineBuilder plan(InMemoryScan scan, RequiredProperties required) {
    List<Integer> wanted = required.fields(scan);
    return plan(
        scan.getRowType().getFieldList(),
        Lists.transform(
            scan.rows(),
            row -> {
              @Nullable Object[] fields = new Object[row.size()];
              wanted.forEach(field -> fields[field] = row.get(field));
              return new Tuple(fields);
            }));
  }

  private static PipelineBuilder plan(List<RelDataTypeField> fields, List<Tuple> tuples) {
    RowWriter packed = new RowWriter();
    tuples.forEach(packed::writeTuple);
    Bytes rows = new Bytes(packed.toArray());
    PipelineBuilder.Source source =
        (block, next) -> {
          Expression reader = block.code().newObject(RowReader.class);
          Expression bytes = Expressions.call(block.code().constant(Bytes.class, rows), "array");
          block.call(reader, "start", bytes, Expressions.constant(0));
          Expression remaining =
              block.toVariable(
                  Expressions.call(
                      block.code().constant(Integer.class, tuples.size()), "intValue"));
          CodeBlock each = block.loop(Expressions.greaterThan(remaining, Expressions.constant(0)));
          each.assign(remaining, Expressions.subtract(remaining, Expressions.constant(1)));
          GeneratedValue tuple =
              GeneratedValue.of(each.toVariable(Expressions.call(reader, "readTuple")));
          next.accept(
              each,
              (field, where) ->
                  TupleGenerator.field(tuple, field, where)
                      .asType(fields.get(field).getType(), where));
        };
    return PipelineBuilder.from(source, List.of(new Split.Whole()));
  }
}
