package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.recursion.SeenKeys;
import dev.duroc.runtime.recursion.WorkingTableQueue;
import dev.duroc.stage.pipeline.KeyGenerator;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowConsumer;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/**
 * Generates the two ends of a pipeline that runs all the remaining iterations of a recursive query:
 * a source that reads a {@link WorkingTableQueue}, and a sink that adds to it.
 */
final class RecursionLoop {
  private final RecursiveUnion union;
  private final WorkingTableQueue.State start;
  private final PartitionedExchange all;
  private final RowPacker packer;

  // Variables of the generated class, which the source declares.
  private @Nullable Expression queue;
  private @Nullable Expression seen;

  /** Creates a loop that appends its rows to {@code all}, the rows of the iterations so far. */
  RecursionLoop(RecursiveUnion union, WorkingTableQueue.State start, PartitionedExchange all) {
    this.union = union;
    this.start = start;
    this.all = all;
    this.packer = RowPacker.of(union, RequiredProperties.EVERYTHING);
  }

  /** Reads the latest iteration, which starts at a segment, and then each later one. */
  PipelineBuilder source(int latestFrom, long latestRows) {
    // To skip duplicates, the task must also see the rows of the earlier iterations.
    Split segments =
        new Split.Segments(union.distinct() ? 0 : latestFrom, all.segmentSizes().size());
    long earlierRows = union.distinct() ? all.rows() - latestRows : 0;
    PipelineBuilder.Source source =
        (block, next) -> {
          ClassBuilder code = block.code();
          Expression rows =
              code.newObject(
                  WorkingTableQueue.class,
                  ClassBuilder.TASK,
                  code.constant(WorkingTableQueue.State.class, start));
          queue = rows;
          seen = union.distinct() ? code.newObject(SeenKeys.class) : null;
          load(rows, earlierRows, block);
          CodeBlock each = PipelineBuilder.loopOver(rows, block);
          next.accept(each, packer.unpack(Expressions.call(rows, "payload"), each));
        };
    return PipelineBuilder.from(source, List.of(segments));
  }

  private void load(Expression rows, long earlierRows, CodeBlock block) {
    Expression records = block.toVariable(StageRunner.records(all, block.code()));
    Expression toSkip =
        block.toVariable(
            Expressions.call(block.code().constant(Long.class, earlierRows), "longValue"));
    CodeBlock each = PipelineBuilder.loopOver(records, block);
    Expression payload = Expressions.call(records, "payload");
    if (seen != null) {
      each.call(seen, "add", RowPacker.slice(keyOf(union, packer.unpack(payload, each), each)));
    }
    CodeBlock.Branches skips =
        each.branch(Expressions.greaterThan(toSkip, Expressions.constant(0L)));
    skips.then().assign(toSkip, Expressions.subtract(toSkip, Expressions.constant(1L)));
    skips.otherwise().call(rows, "add", payload);
  }

  RowConsumer sink() {
    return (block, row) -> {
      CodeBlock added = seen == null ? block : whenNew(seen, keyOf(union, row, block), block);
      Expression payload = packer.pack(row, added);
      added.call(requireNonNull(queue), "add", RowPacker.slice(payload));
      StageRunner.addInOrder(payload, all, added);
    };
  }

  /**
   * Generates an aggregate with no functions, which keeps the first of an iteration's equal rows.
   */
  PipelineBuilder.Step distinctInIteration(Aggregate aggregate) {
    return (block, row, next) -> {
      GeneratedRow groups = (field, where) -> row.get(aggregate.getGroupSet().nth(field), where);
      Expression key = keyOf(aggregate, groups, block);
      block.call(key, "putInt", Expressions.call(requireNonNull(queue), "iteration"));
      next.accept(whenNew(block.code().newObject(SeenKeys.class), key, block), groups);
    };
  }

  private static CodeBlock whenNew(Expression keys, Expression key, CodeBlock block) {
    return block.when(Expressions.call(keys, "add", RowPacker.slice(key)));
  }

  private static Expression keyOf(RelNode node, GeneratedRow row, CodeBlock block) {
    Expression key = RowPacker.newWriter(block);
    for (RelDataTypeField field : node.getRowType().getFieldList()) {
      KeyGenerator.writeHashed(
          row.get(field.getIndex(), block), PhysicalType.of(field.getType()), key, block);
    }
    return key;
  }
}
