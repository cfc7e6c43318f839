package dev.duroc.stage;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.row.RowReader;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.runtime.sort.ExternalSorter;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.runtime.sort.SortedGroupIterator;
import dev.duroc.stage.pipeline.KeyGenerator;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredFields;
import dev.duroc.stage.required.RequiredProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Plans a {@link CoGroup}: sorts all inputs together by key, and collects each key's tuples into
 * bags.
 */
final class CoGroupPlanner {
  private static final ImmutableSet<PhysicalType> HASHED_AS_SORTED =
      Sets.immutableEnumSet(PhysicalType.INT, PhysicalType.LONG, PhysicalType.TEXT);

  private CoGroupPlanner() {}

  static PipelineBuilder plan(CoGroup group, RequiredProperties required, PlanExecutor executor) {
    int keyCount = group.keyCount();
    int inputCount = group.getInputs().size();
    List<PipelineBuilder> inputs = new ArrayList<>();
    for (int i = 0; i < inputCount; i++) {
      RequiredFields bag = required.fields().of(keyCount + i);
      PipelineBuilder rows =
          bag.equals(RequiredFields.SHAPE_ONLY)
              ? counts(group, i, required, executor)
              : executor.input(group, i, required);
      if (bag.topN() != null) {
        rows = rows.then(topNFilter(group, bag.topN()));
      }
      GeneratedRow number = GeneratedRow.of(Map.of(0, GeneratedValue.of(Expressions.constant(i))));
      inputs.add(
          rows.then(
              (block, row, next) ->
                  next.accept(block, GeneratedRow.concat(row, keyCount + 1, number))));
    }
    RowPacker keyFields = RowPacker.of(group.getRowType(), required.fields().fields(keyCount));
    SortedExchange sorted = executor.stages().newSorted();
    executor
        .stages()
        .run(
            PipelineBuilder.union(inputs),
            (block, row) -> write(group, row, keyFields, sorted, block));
    PipelineBuilder.Source source =
        (block, next) -> {
          Expression reader = block.code().newObject(RowReader.class);
          Expression groups =
              block.toVariable(
                  Expressions.new_(
                      SortedGroupIterator.class,
                      ClassBuilder.TASK,
                      StageRunner.records(sorted, block.code()),
                      Expressions.constant(inputCount),
                      reader));
          CodeBlock each = PipelineBuilder.consumeAll(groups, block);
          GeneratedRow bags =
              (input, where) ->
                  GeneratedValue.of(
                      where.toVariable(
                          Expressions.call(groups, "bag", Expressions.constant(input))));
          next.accept(each, GeneratedRow.concat(keyFields.read(reader, each), keyCount, bags));
        };
    return PipelineBuilder.from(source, executor.stages().splitKeys(sorted)).reading(sorted);
  }

  /**
   * Plans an input whose bags are only counted, with a count in place of the tuple. Its rows are
   * counted by hashing first, which is cheaper than sorting them, unless their keys hash
   * differently.
   */
  private static PipelineBuilder counts(
      CoGroup group, int input, RequiredProperties required, PlanExecutor executor) {
    int keyCount = group.keyCount();
    RelNode rows = group.getInput(input);
    if (keyCount > 0
        && rows.getRowType().getFieldList().stream()
            .limit(keyCount)
            .allMatch(key -> HASHED_AS_SORTED.contains(PhysicalType.of(key.getType())))) {
      AggregateCall count =
          AggregateCall.create(
              SqlStdOperatorTable.COUNT,
              false,
              false,
              false,
              List.of(),
              List.of(),
              -1,
              null,
              RelCollations.EMPTY,
              group.getCluster().getTypeFactory().createSqlType(SqlTypeName.BIGINT),
              null);
      return executor.plan(
          LogicalAggregate.create(
              rows, List.of(), ImmutableBitSet.range(keyCount), null, List.of(count)),
          RequiredProperties.EVERYTHING);
    }
    GeneratedRow one = GeneratedRow.of(Map.of(0, GeneratedValue.of(Expressions.constant(1L))));
    return executor
        .input(group, input, required)
        .then((block, row, next) -> next.accept(block, GeneratedRow.concat(row, keyCount, one)));
  }

  private static PipelineBuilder.Step topNFilter(CoGroup group, RequiredFields.TopN topN) {
    int tuple = group.keyCount();
    return RowOperators.topNFilter(
        topN.count(),
        (row, key, block) -> KeyGenerator.writeGroup(row, group.getRowType(), tuple, key, block),
        (row, key, block) -> {
          GeneratedValue first =
              RowOperators.compiler(group, row).compile(RexUtil.shift(topN.key(), tuple), block);
          KeyGenerator.writeSorted(
              first,
              ExpressionCompiler.classOf(topN.key().getType()),
              SortKeyEncoder.BY_VALUE,
              topN.descending(),
              topN.descending(),
              key,
              block);
        });
  }

  /**
   * Writes a row of {@code (key..., tuple, input number)} as {@link SortedGroupIterator} reads it.
   */
  private static void write(
      CoGroup group,
      GeneratedRow row,
      RowPacker keyFields,
      SortedExchange sorted,
      CodeBlock block) {
    int keyCount = group.keyCount();
    Expression input = row.get(keyCount + 1, block).content();
    Expression key = RowPacker.newWriter(block);
    KeyGenerator.writeGroup(row, group.getRowType(), keyCount, key, block);
    // A key that contains a null does not match keys from other inputs, so the input number is
    // appended to it.
    List<GeneratedValue> parts =
        IntStream.range(0, keyCount).mapToObj(field -> row.get(field, block)).toList();
    block
        .when(BooleanExpressions.anyNull(parts))
        .call(Expressions.constant(SortKeyEncoder.BY_GROUP), "writeInt", key, input);

    Expression payload = RowPacker.newWriter(block);
    block.call(payload, "writeInt", input);
    RowPacker.writeTuple(row, keyCount, payload, block);
    keyFields.write(row, payload, block);
    Expression sorter =
        StageRunner.newSink(
            block, ExternalSorter.class, sorted, Expressions.constant(Long.MAX_VALUE));
    block.call(sorter, "add", RowPacker.slice(key), RowPacker.slice(payload));
  }
}
