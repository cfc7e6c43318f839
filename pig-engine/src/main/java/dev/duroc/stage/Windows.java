package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.optimize.Windowed;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.runtime.window.Ranks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;

/**
 * Plans a {@link Windowed}: sorts by partition and order, and works the functions out on the way
 * back.
 */
final class Windows {
  private Windows() {}

  static Flow plan(Windowed window, Demand demand, Planner planner) {
    for (Windowed.Call call : window.calls()) {
      if (!call.isRank()) {
        throw Diagnostic.unsupported("the window function " + call.function().getName())
            .toException();
      }
    }
    int width = window.getInput().getRowType().getFieldCount();
    Packing packing = Packing.of(window.getRowType(), demand.usage().fields(width));
    SortedExchange sorted = planner.stages().newSorted();
    Sorts.sort(
        planner.input(window, 0, demand),
        (row, key, block) -> writeKey(window, row, key, block),
        packing,
        Stage.ALL_ROWS,
        sorted,
        planner.stages());
    Flow.Source source =
        (block, next) -> {
          Expression ranks = block.keep(Expressions.new_(Ranks.class, Stages.records(sorted)));
          Block each = Flow.loopOver(ranks, block);
          Row results = (call, where) -> rank(window.calls().get(call), ranks, where);
          next.accept(
              each,
              Row.concat(packing.unpack(Expressions.call(ranks, "payload"), each), width, results));
        };
    return Flow.from(source, sorted.split(planner.stages().mergeBytes(), Ranks::partitionOf))
        .reading(sorted);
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
