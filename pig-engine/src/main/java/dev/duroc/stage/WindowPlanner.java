package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.codegen.TupleGenerator;
import dev.duroc.optimize.WindowNode;
import dev.duroc.row.ByteArrays;
import dev.duroc.row.RowReader;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.runtime.window.RankingOperator;
import dev.duroc.runtime.window.WindowFrames;
import dev.duroc.runtime.window.WindowFunction;
import dev.duroc.runtime.window.WindowOperator;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Plans a {@link WindowNode}: sorts by the partition and order keys, and evaluates the functions
 * while reading the sorted rows.
 */
final class WindowPlanner {
  private WindowPlanner() {}

  static PipelineBuilder plan(
      WindowNode window, RequiredProperties required, PlanExecutor executor) {
    int width = window.getInput().getRowType().getFieldCount();
    RowPacker packer = RowPacker.of(window.getRowType(), required.fields().fields(width));
    PipelineBuilder input =
        executor
            .input(window, 0, required)
            .then(
                RowOperators.topNFilter(
                    window.rankLimit(),
                    (row, key, block) ->
                        SortPlanner.writeKey(
                            Lists.transform(window.partitionKeys(), RelFieldCollation::new),
                            window.getRowType(),
                            row,
                            key,
                            block),
                    (row, key, block) ->
                        SortPlanner.writeKey(
                            window.order(), window.getRowType(), row, key, block)));
    boolean streams = window.calls().stream().allMatch(WindowNode.Call::isRank);
    SortedExchange sorted = executor.stages().newSorted();
    SortPlanner.sort(
        streams ? input : input.then(addFieldsRead(window, width)),
        (row, key, block) -> writeKey(window, row, key, block),
        streams ? packer : packer.prepend(width, Tuple.class),
        Stage.ALL_ROWS,
        sorted,
        executor.stages());
    PipelineBuilder.Source source =
        (block, next) -> {
          Expression ranks = ranks(sorted, block);
          if (streams) {
            CodeBlock each = PipelineBuilder.loopOver(ranks, block);
            GeneratedRow results = (call, where) -> rank(window.calls().get(call), ranks, where);
            next.accept(
                each,
                GeneratedRow.concat(
                    packer.unpack(Expressions.call(ranks, "payload"), each), width, results));
          } else {
            Expression reader = block.code().newObject(RowReader.class);
            Expression functions = block.code().constant(List.class, functions(window));
            Expression rows =
                block.toVariable(
                    Expressions.new_(
                        WindowOperator.class, ClassBuilder.TASK, ranks, functions, reader));
            CodeBlock each = PipelineBuilder.loopOver(rows, block);
            next.accept(
                each,
                GeneratedRow.concat(
                    packer.read(reader, each),
                    width,
                    (call, where) -> result(window, call, rows, where)));
          }
        };
    List<Split> splits =
        streams && window.partitionKeys().isEmpty()
            ? countedRanges(sorted, executor.stages())
            : executor.stages().splitKeys(sorted, RankingOperator::partitionOf);
    return PipelineBuilder.from(source, splits).reading(sorted);
  }

  private static Expression ranks(SortedExchange sorted, CodeBlock block) {
    return block.toVariable(
        Expressions.new_(
            RankingOperator.class, ClassBuilder.TASK, StageRunner.records(sorted, block.code())));
  }

  /**
   * Splits a single partition into ranges, and runs a stage to find the ranks that each range
   * starts from.
   */
  private static List<Split> countedRanges(SortedExchange sorted, StageRunner stages) {
    List<Split> ranges = stages.splitKeys(sorted);
    if (ranges.size() == 1) {
      return ranges;
    }
    PipelineBuilder.Source counting =
        (block, next) -> block.call(ranks(sorted, block), "sendCounts", ClassBuilder.TASK);
    List<Split> counted = new ArrayList<>();
    try (StageOutput output =
        new StageOutput(PipelineBuilder.from(counting, ranges), (block, row) -> {}, stages.run())) {
      long rows = 0;
      long keys = 0;
      for (Split split : ranges) {
        Split.Keys range = (Split.Keys) split;
        counted.add(new Split.Keys(range.from(), range.to(), rows, keys));
        byte[] counts = requireNonNull(output.nextChunk());
        rows += ByteArrays.getLong(counts, 0);
        keys += ByteArrays.getLong(counts, Long.BYTES);
      }
    }
    return counted;
  }

  /**
   * Appends the tuple that {@link WindowOperator} reads, with null for each field that the
   * functions do not use.
   */
  private static PipelineBuilder.Step addFieldsRead(WindowNode window, int width) {
    ImmutableBitSet read = window.fieldsRead();
    return (block, row, next) -> {
      List<GeneratedValue> fields =
          IntStream.range(0, read.length())
              .mapToObj(i -> read.get(i) ? row.get(i, block) : GeneratedValue.nullOf(Object.class))
              .toList();
      next.accept(
          block,
          GeneratedRow.concat(
              row, width, GeneratedRow.of(Map.of(0, TupleGenerator.construct(fields, block)))));
    };
  }

  private static ImmutableList<WindowFunction> functions(WindowNode window) {
    RelFieldCollation key =
        window.order().isEmpty() ? new RelFieldCollation(0) : window.order().get(0);
    ImmutableList.Builder<WindowFunction> functions = ImmutableList.builder();
    for (WindowNode.Call call : window.calls()) {
      SqlAggFunction function = call.function();
      functions.add(
          new WindowFunction(
              function.getKind(),
              function.requiresOver() ? null : HashAggregatePlanner.kindOf(function, call.type()),
              ImmutableList.copyOf(call.arguments()),
              call.valueFilter(),
              new WindowFrames(
                  call.frame(),
                  key.getFieldIndex(),
                  key.direction.isDescending(),
                  SortPlanner.nullsLast(key))));
    }
    return functions.build();
  }

  private static GeneratedValue result(
      WindowNode window, int index, Expression rows, CodeBlock block) {
    GeneratedValue result =
        GeneratedValue.ofObject(
            block.toVariable(Expressions.call(rows, "result", Expressions.constant(index))));
    return result.asType(window.calls().get(index).type(), block);
  }

  private static void writeKey(
      WindowNode window, GeneratedRow row, Expression key, CodeBlock block) {
    block.call(key, "putInt", Expressions.constant(0));
    SortPlanner.writeKey(
        Lists.transform(window.partitionKeys(), RelFieldCollation::new),
        window.getRowType(),
        row,
        key,
        block);
    block.run(Expressions.call(RankingOperator.class, "endPartitionKey", key));
    SortPlanner.writeKey(window.order(), window.getRowType(), row, key, block);
    if (window.order().isEmpty()
        && window.calls().stream()
            .allMatch(call -> call.function().getKind() == SqlKind.ROW_NUMBER)) {
      // Rows that are only numbered keep their input order; the task index lets them be split into
      // ranges.
      block.call(
          Expressions.constant(SortKeyEncoder.BY_VALUE),
          "writeInt",
          key,
          Expressions.call(ClassBuilder.TASK, "index"));
    }
  }

  private static GeneratedValue rank(WindowNode.Call call, Expression ranks, CodeBlock block) {
    String method =
        switch (call.function().getKind()) {
          case RANK -> "rank";
          case DENSE_RANK -> "denseRank";
          default -> "rowNumber";
        };
    return GeneratedValue.of(block.toVariable(Expressions.call(ranks, method)))
        .asType(call.type(), block);
  }
}
