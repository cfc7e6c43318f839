package dev.duroc.stage;

import static dev.duroc.stage.required.RowLimit.NO_LIMIT;

import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.sort.ExternalSorter;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.stage.pipeline.KeyGenerator;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.stage.required.RowLimit;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;

/** Plans sorting, limits and offsets. */
public final class SortPlanner {

  /** Generates the code that writes a row's key. */
  interface KeyWriter {
    void write(GeneratedRow row, Expression key, CodeBlock block);
  }

  private SortPlanner() {}

  static PipelineBuilder plan(Sort sort, RequiredProperties required, PlanExecutor executor) {
    RowLimit limit = RowLimit.of(sort);
    long skip = limit.offset();
    long fetch = limit.fetch();
    if (fetch == 0) {
      return PipelineBuilder.EMPTY;
    }
    long keep = limit.rowsRead(required.rows());
    boolean limited = skip > 0 || fetch != NO_LIMIT;
    PipelineBuilder input = executor.input(sort, 0, required);
    RowPacker packer = RowPacker.of(sort, required);
    StageRunner stages = executor.stages();
    if (sort.getCollation().getKeys().isEmpty()) {
      if (!limited) {
        return input;
      }
      PartitionedExchange first =
          stages.gather(input.then(RowOperators.limit(0, keep)), packer, keep);
      return StageRunner.readInOneTask(first, packer).then(RowOperators.limit(skip, fetch));
    }
    SortedExchange sorted = stages.newSorted();
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    sort(
        input,
        (row, key, block) -> writeKey(order, sort.getRowType(), row, key, block),
        packer,
        keep,
        sorted,
        stages);
    return limited
        ? StageRunner.read(sorted, List.of(new Split.Keys(null, null)), packer)
            .then(RowOperators.limit(skip, fetch))
        : StageRunner.read(sorted, stages.splitKeys(sorted), packer);
  }

  static PipelineBuilder plan(
      GroupKeySort order, RequiredProperties required, PlanExecutor executor) {
    PipelineBuilder input = executor.input(order, 0, required);
    if (!required.ordered()) {
      return input;
    }
    RowPacker packer = RowPacker.of(order, required);
    KeyWriter keys =
        (row, key, block) ->
            KeyGenerator.writeGroup(row, order.getRowType(), order.keyCount(), key, block);
    SortedExchange sorted = executor.stages().newSorted();
    sort(input, keys, packer, required.rows(), sorted, executor.stages());
    return StageRunner.read(sorted, executor.stages().splitKeys(sorted), packer);
  }

  /** Sorts rows by their last field, so that rows with the same value in it go to the same task. */
  static PipelineBuilder byLastField(PipelineBuilder input, RelNode plan, StageRunner stages) {
    List<RelFieldCollation> order = List.of(new RelFieldCollation(RelNodes.width(plan) - 1));
    RowPacker packer = RowPacker.of(plan, RequiredProperties.EVERYTHING);
    SortedExchange sorted = stages.newSorted();
    sort(
        input,
        (row, key, block) -> writeKey(order, plan.getRowType(), row, key, block),
        packer,
        NO_LIMIT,
        sorted,
        stages);
    return StageRunner.read(sorted, stages.splitKeys(sorted), packer);
  }

  /**
   * Runs a pipeline into a sorted exchange, of which only the first {@code limit} rows will be
   * read.
   */
  static void sort(
      PipelineBuilder input,
      KeyWriter keys,
      RowPacker packer,
      long limit,
      SortedExchange sorted,
      StageRunner stages) {
    stages.run(
        input,
        (block, row) -> {
          Expression sorter =
              StageRunner.newSink(block, ExternalSorter.class, sorted, Expressions.constant(limit));
          Expression key = RowPacker.newWriter(block);
          keys.write(row, key, block);
          CodeBlock wanted = block.when(Expressions.call(sorter, "wants", RowPacker.slice(key)));
          wanted.call(
              sorter, "add", RowPacker.slice(key), RowPacker.slice(packer.pack(row, wanted)));
        });
  }

  static void writeKey(
      List<RelFieldCollation> order,
      RelDataType rowType,
      GeneratedRow row,
      Expression key,
      CodeBlock block) {
    for (RelFieldCollation part : order) {
      int field = part.getFieldIndex();
      boolean descending = part.direction.isDescending();
      RelDataType type = rowType.getFieldList().get(field).getType();
      SortKeyEncoder keys =
          SqlArrays.isPlainArray(type) ? SortKeyEncoder.BY_ELEMENTS : SortKeyEncoder.BY_VALUE;
      KeyGenerator.writeSorted(
          row.get(field, block),
          ExpressionCompiler.classOf(type),
          keys,
          descending,
          nullsLast(part),
          key,
          block);
    }
  }

  static boolean nullsLast(RelFieldCollation key) {
    return key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
        ? !key.direction.isDescending()
        : key.nullDirection == RelFieldCollation.NullDirection.LAST;
  }
}
