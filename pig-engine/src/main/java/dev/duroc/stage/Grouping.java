package dev.duroc.stage;

import dev.duroc.algebra.CoGroup;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.row.RowReader;
import dev.duroc.row.SortKeys;
import dev.duroc.runtime.sort.BagGroups;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.runtime.sort.Sorter;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rex.RexUtil;

/** Plans a {@link CoGroup}: sorts all inputs together by key, and gathers each key's tuples. */
final class Grouping {
  private Grouping() {}

  static Flow plan(CoGroup group, Demand demand, Planner planner) {
    int keyCount = group.keyCount();
    int inputCount = group.getInputs().size();
    List<Flow> inputs = new ArrayList<>();
    for (int i = 0; i < inputCount; i++) {
      Usage bag = demand.usage().of(keyCount + i);
      Flow rows = planner.input(group, i, demand);
      if (bag.best() != null) {
        rows = rows.then(contenders(group, bag.best()));
      }
      if (bag.equals(Usage.OUTLINE)) {
        rows =
            rows.then(
                (block, row, next) ->
                    next.accept(
                        block,
                        Row.concat(row, keyCount, Row.of(Map.of(0, Value.nullOf(Tuple.class))))));
      }
      Row number = Row.of(Map.of(0, Value.of(Expressions.constant(i))));
      inputs.add(
          rows.then(
              (block, row, next) -> next.accept(block, Row.concat(row, keyCount + 1, number))));
    }
    Packing keyFields = Packing.of(group.getRowType(), demand.usage().fields(keyCount));
    SortedExchange sorted = planner.stages().newSorted();
    planner
        .stages()
        .run(Flow.union(inputs), (block, row) -> write(group, row, keyFields, sorted, block));
    Flow.Source source =
        (block, next) -> {
          Expression reader = block.code().newObject(RowReader.class);
          Expression groups =
              block.keep(
                  Expressions.new_(
                      BagGroups.class,
                      ClassBuilder.TASK,
                      Stages.records(sorted, block.code()),
                      Expressions.constant(inputCount),
                      reader));
          Block each = Flow.loopOver(groups, block);
          Row bags =
              (input, where) ->
                  Value.of(
                      where.keep(Expressions.call(groups, "bag", Expressions.constant(input))));
          next.accept(each, Row.concat(keyFields.read(reader, each), keyCount, bags));
        };
    return Flow.from(source, planner.stages().splitKeys(sorted)).reading(sorted);
  }

  private static Flow.Step contenders(CoGroup group, Usage.Best best) {
    int tuple = group.keyCount();
    return Steps.contenders(
        best.count(),
        (row, key, block) -> Keys.writeGroup(row, group.getRowType(), tuple, key, block),
        (row, key, block) -> {
          Value first = Steps.compiler(group, row).compile(RexUtil.shift(best.key(), tuple), block);
          Keys.writeSorted(
              first,
              ExpressionCompiler.classOf(best.key().getType()),
              SortKeys.BY_VALUE,
              best.descending(),
              best.descending(),
              key,
              block);
        });
  }

  /** Writes a row of {@code (key..., tuple, input number)} as {@link BagGroups} reads it. */
  private static void write(
      CoGroup group, Row row, Packing keyFields, SortedExchange sorted, Block block) {
    int keyCount = group.keyCount();
    Expression input = row.get(keyCount + 1, block).content();
    Expression key = Packing.newWriter(block);
    Keys.writeGroup(row, group.getRowType(), keyCount, key, block);
    // Keys with a null part do not meet those of other inputs, so the input is part of such a key.
    List<Value> parts =
        IntStream.range(0, keyCount).mapToObj(field -> row.get(field, block)).toList();
    block
        .when(Logic.anyNull(parts))
        .call(Expressions.constant(SortKeys.BY_GROUP), "writeInt", key, input);

    Expression payload = Packing.newWriter(block);
    block.call(payload, "writeInt", input);
    Packing.writeTuple(row, keyCount, payload, block);
    keyFields.write(row, payload, block);
    Expression sorter =
        Stages.newSink(block, Sorter.class, sorted, Expressions.constant(Long.MAX_VALUE));
    block.call(sorter, "add", Packing.slice(key), Packing.slice(payload));
  }
}
