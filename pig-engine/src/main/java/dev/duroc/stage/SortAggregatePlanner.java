package dev.duroc.stage;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.codegen.NullableVariable;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.runtime.aggregate.SortAggregator;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * Plans an {@link Aggregate} that collects values in bags, as STRING_AGG and percentiles do. It
 * sorts the rows by group and aggregates one group at a time, so that its bags can spill.
 */
final class SortAggregatePlanner {
  private SortAggregatePlanner() {}

  static PipelineBuilder plan(Aggregate aggregate, PipelineBuilder input, StageRunner stages) {
    List<RelDataTypeField> fields = aggregate.getRowType().getFieldList();
    int keyCount = aggregate.getGroupCount();
    List<RelFieldCollation> order =
        IntStream.range(0, keyCount).mapToObj(RelFieldCollation::new).toList();
    SortedExchange sorted = stages.newSorted();
    SortPlanner.sort(
        input.then((block, row, next) -> next.accept(block, termsOf(aggregate, row, block))),
        (row, key, block) -> SortPlanner.writeKey(order, aggregate.getRowType(), row, key, block),
        new RowPacker(Maps.toMap(Util.range(fields.size()), field -> Object.class)),
        Stage.ALL_ROWS,
        sorted,
        stages);

    ImmutableList<AccumulatorKind> kinds =
        Stream.concat(
                Collections.nCopies(keyCount, AccumulatorKind.FIRST).stream(),
                aggregate.getAggCallList().stream()
                    .map(
                        call -> HashAggregatePlanner.kindOf(call.getAggregation(), call.getType())))
            .collect(toImmutableList());
    PipelineBuilder.Source source =
        (block, next) -> {
          Expression groups =
              block.toVariable(
                  Expressions.new_(
                      SortAggregator.class,
                      ClassBuilder.TASK,
                      StageRunner.records(sorted, block.code()),
                      block.code().constant(List.class, kinds),
                      Expressions.constant(keyCount == 0)));
          next.accept(
              PipelineBuilder.loopOver(groups, block),
              (field, where) ->
                  GeneratedValue.ofObject(
                          where.toVariable(
                              Expressions.call(groups, "result", Expressions.constant(field))))
                      .as(kinds.get(field).startsFromZero() ? long.class : Object.class, where)
                      .asType(fields.get(field).getType(), where));
        };
    return PipelineBuilder.from(source, stages.splitKeys(sorted)).reading(sorted);
  }

  /** Returns a row's keys, and then what it contributes to each function: a value, or null. */
  private static GeneratedRow termsOf(Aggregate aggregate, GeneratedRow row, CodeBlock block) {
    Map<Integer, GeneratedValue> terms = new HashMap<>();
    aggregate.getGroupSet().forEach(key -> terms.put(terms.size(), row.get(key, block)));
    for (AggregateCall call : aggregate.getAggCallList()) {
      NullableVariable term = new NullableVariable(block.code(), Object.class);
      term.set(block, GeneratedValue.nullOf(Object.class));
      CodeBlock wanted =
          call.hasFilter()
              ? block.when(row.get(call.filterArg, block).as(boolean.class, block).isTrue())
              : block;
      List<GeneratedValue> arguments =
          call.getArgList().stream().map(field -> row.get(field, wanted)).toList();
      CodeBlock counted =
          wanted.when(BooleanExpressions.not(BooleanExpressions.anyNull(arguments)));
      term.set(
          counted,
          call.getAggregation().getKind() == SqlKind.COUNT
              ? GeneratedValue.of(Expressions.constant(1L))
              : arguments.get(0).asType(call.getType(), counted));
      terms.put(terms.size(), term.value());
    }
    return GeneratedRow.of(terms);
  }
}
