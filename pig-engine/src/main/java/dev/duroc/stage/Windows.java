package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Tuples;
import dev.duroc.codegen.Value;
import dev.duroc.optimize.Windowed;
import dev.duroc.row.RowReader;
import dev.duroc.row.SortKeys;
import dev.duroc.row.Words;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.runtime.window.Frames;
import dev.duroc.runtime.window.Partitions;
import dev.duroc.runtime.window.Ranks;
import dev.duroc.runtime.window.WindowFunction;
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
 * Plans a {@link Windowed}: sorts by partition and order, and works the functions out on the way
 * back.
 */
final class Windows {
  private Windows() {}

  static Flow plan(Windowed window, Demand demand, Planner planner) {
    int width = window.getInput().getRowType().getFieldCount();
    Packing packing = Packing.of(window.getRowType(), demand.usage().fields(width));
    Flow input =
        planner
            .input(window, 0, demand)
            .then(
                Steps.contenders(
                    window.places(),
                    (row, key, block) ->
                        Sorts.writeKey(
                            Lists.transform(window.partitionKeys(), RelFieldCollation::new),
                            window.getRowType(),
                            row,
                            key,
                            block),
                    (row, key, block) ->
                        Sorts.writeKey(window.order(), window.getRowType(), row, key, block)));
    boolean streams = window.calls().stream().allMatch(Windowed.Call::isRank);
    SortedExchange sorted = planner.stages().newSorted();
    Sorts.sort(
        streams ? input : input.then(addFieldsRead(window, width)),
        (row, key, block) -> writeKey(window, row, key, block),
        streams ? packing : packing.after(width, Tuple.class),
        Stage.ALL_ROWS,
        sorted,
        planner.stages());
    Flow.Source source =
        (block, next) -> {
          Expression ranks = ranks(sorted, block);
          if (streams) {
            Block each = Flow.loopOver(ranks, block);
            Row results = (call, where) -> rank(window.calls().get(call), ranks, where);
            next.accept(
                each,
                Row.concat(
                    packing.unpack(Expressions.call(ranks, "payload"), each), width, results));
          } else {
            Expression reader = block.code().newObject(RowReader.class);
            Expression functions = block.code().constant(List.class, functions(window));
            Expression rows =
                block.keep(
                    Expressions.new_(
                        Partitions.class, ClassBuilder.TASK, ranks, functions, reader));
            Block each = Flow.loopOver(rows, block);
            next.accept(
                each,
                Row.concat(
                    packing.read(reader, each),
                    width,
                    (call, where) -> result(window, call, rows, where)));
          }
        };
    List<Split> splits =
        streams && window.partitionKeys().isEmpty()
            ? countedRanges(sorted, planner.stages())
            : planner.stages().splitKeys(sorted, Ranks::partitionOf);
    return Flow.from(source, splits).reading(sorted);
  }

  private static Expression ranks(SortedExchange sorted, Block block) {
    return block.keep(
        Expressions.new_(Ranks.class, ClassBuilder.TASK, Stages.records(sorted, block.code())));
  }

  /** Cuts one partition into ranges, and runs a stage to find the ranks that each starts from. */
  private static List<Split> countedRanges(SortedExchange sorted, Stages stages) {
    List<Split> ranges = stages.splitKeys(sorted);
    if (ranges.size() == 1) {
      return ranges;
    }
    Flow.Source counting =
        (block, next) -> block.call(ranks(sorted, block), "sendCounts", ClassBuilder.TASK);
    List<Split> counted = new ArrayList<>();
    try (Output output =
        new Output(Flow.from(counting, ranges), (block, row) -> {}, stages.run())) {
      long rows = 0;
      long keys = 0;
      for (Split split : ranges) {
        Split.Keys range = (Split.Keys) split;
        counted.add(new Split.Keys(range.from(), range.to(), rows, keys));
        byte[] counts = requireNonNull(output.nextChunk());
        rows += Words.getLong(counts, 0);
        keys += Words.getLong(counts, Long.BYTES);
      }
    }
    return counted;
  }

  /**
   * Adds the tuple that {@link Partitions} reads, which has null for each field that it does not.
   */
  private static Flow.Step addFieldsRead(Windowed window, int width) {
    ImmutableBitSet read = window.fieldsRead();
    return (block, row, next) -> {
      List<Value> fields =
          IntStream.range(0, read.length())
              .mapToObj(i -> read.get(i) ? row.get(i, block) : Value.nullOf(Object.class))
              .toList();
      next.accept(
          block, Row.concat(row, width, Row.of(Map.of(0, Tuples.construct(fields, block)))));
    };
  }

  private static ImmutableList<WindowFunction> functions(Windowed window) {
    RelFieldCollation key =
        window.order().isEmpty() ? new RelFieldCollation(0) : window.order().get(0);
    ImmutableList.Builder<WindowFunction> functions = ImmutableList.builder();
    for (Windowed.Call call : window.calls()) {
      SqlAggFunction function = call.function();
      functions.add(
          new WindowFunction(
              function.getKind(),
              function.requiresOver() ? null : Aggregation.kindOf(function, call.type()),
              ImmutableList.copyOf(call.arguments()),
              call.taking(),
              new Frames(
                  call.frame(),
                  key.getFieldIndex(),
                  key.direction.isDescending(),
                  Sorts.nullsLast(key))));
    }
    return functions.build();
  }

  private static Value result(Windowed window, int index, Expression rows, Block block) {
    Value result =
        Value.ofObject(block.keep(Expressions.call(rows, "result", Expressions.constant(index))));
    return result.asType(window.calls().get(index).type(), block);
  }

  private static void writeKey(Windowed window, Row row, Expression key, Block block) {
    block.call(key, "putInt", Expressions.constant(0));
    Sorts.writeKey(
        Lists.transform(window.partitionKeys(), RelFieldCollation::new),
        window.getRowType(),
        row,
        key,
        block);
    block.run(Expressions.call(Ranks.class, "endPartitionKey", key));
    Sorts.writeKey(window.order(), window.getRowType(), row, key, block);
    if (window.order().isEmpty()
        && window.calls().stream()
            .allMatch(call -> call.function().getKind() == SqlKind.ROW_NUMBER)) {
      // Rows that are only numbered stay in order, and this lets them be cut into ranges.
      block.call(
          Expressions.constant(SortKeys.BY_VALUE),
          "writeInt",
          key,
          Expressions.call(ClassBuilder.TASK, "index"));
    }
  }

  private static Value rank(Windowed.Call call, Expression ranks, Block block) {
    String method =
        switch (call.function().getKind()) {
          case RANK -> "rank";
          case DENSE_RANK -> "denseRank";
          default -> "rowNumber";
        };
    return Value.of(block.keep(Expressions.call(ranks, method))).asType(call.type(), block);
  }
}
