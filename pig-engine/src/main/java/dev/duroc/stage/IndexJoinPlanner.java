package dev.duroc.stage;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.duroc.algebra.RelNodes;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.optimize.OrderedAggregate;
import dev.duroc.optimize.SummarizedJoin;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.index.IndexKey;
import dev.duroc.runtime.index.IndexProbe;
import dev.duroc.runtime.index.RowSummarizer;
import dev.duroc.runtime.sort.ExternalSorter;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowConsumer;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.SharedConsumer;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Plans a {@link Join} as an index nested-loop join: one side is sorted into an index, which each
 * row of the other side searches for the ranges of an {@link IndexCondition}. It takes over from a
 * hash join that would compare each probe row with many build rows.
 */
final class IndexJoinPlanner {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  /** Testing this many rows one by one takes about as long as a search of an index. */
  private static final int MAX_ROWS_PER_KEY = 128;

  /** The same for an index that is too large to broadcast cheaply, which partitioning avoids. */
  private static final int MAX_ROWS_PER_PARTITIONED_KEY = 1024;

  private final Join join;
  private final RequiredProperties required;
  private final IndexCondition condition;
  private final int indexed;
  private final int probe;
  private final IndexKeyGenerator keys;
  private final RowSummarizer summarizer;

  /** Creates a planner that indexes the join's input {@code indexed}. */
  IndexJoinPlanner(Join join, RequiredProperties required, int indexed) {
    this.join = join;
    this.required = required;
    this.condition = IndexCondition.of(join);
    this.indexed = indexed;
    this.probe = 1 - indexed;
    this.keys = new IndexKeyGenerator(join, indexed);
    this.summarizer =
        join instanceof SummarizedJoin summarized
                && summarized.side() == indexed
                && condition.isExact()
            ? summarizerOf(summarized, fields(indexed))
            : RowSummarizer.NONE;
  }

  /** Whether an index is faster than a hash table of these build rows. */
  static boolean beatsHashing(Join join, PartitionedExchange build, StageRunner stages) {
    if (build.rows() <= MAX_ROWS_PER_KEY
        || !IndexCondition.of(join).narrows()
        // A full join searches for each pair twice.
        || (join.getJoinType() == JoinRelType.FULL
            && !RexUtil.isDeterministic(join.getCondition()))) {
      return false;
    }
    return build.partitionCount() == 1
        || RowsPerKeyEstimator.estimate(build, stages)
            > (build.fitsBroadcastTable(stages.run().budget())
                ? MAX_ROWS_PER_KEY
                : MAX_ROWS_PER_PARTITIONED_KEY);
  }

  /** Plans a join whose input {@code build} has already run. The other is planned when needed. */
  static PipelineBuilder plan(
      Join join,
      RequiredProperties required,
      int build,
      PipelineBuilder buildRows,
      Supplier<PipelineBuilder> probeRows,
      StageRunner stages) {
    IndexJoinPlanner planner = new IndexJoinPlanner(join, required, build);
    IndexJoinPlanner swapped = new IndexJoinPlanner(join, required, 1 - build);
    if (!swapped.summarizer.isEmpty()) {
      SortedExchange index = swapped.index(probeRows.get(), stages);
      return buildRows.then(swapped.search(index)).reading(index);
    } else if (join.getJoinType() != JoinRelType.FULL) {
      SortedExchange index = planner.index(buildRows, stages);
      return probeRows.get().then(planner.search(index)).reading(index);
    }
    // A full join is a one-sided outer join, and then an anti join the other way round.
    SortedExchange index = planner.index(buildRows.retainingInputs(), stages);
    PipelineBuilder kept = stages.buffer(probeRows.get(), planner.packer(1 - build));
    SortedExchange otherIndex = swapped.index(kept.retainingInputs(), stages);
    return PipelineBuilder.union(
        List.of(
            kept.then(planner.search(index)).reading(index),
            buildRows.then(swapped.unmatched(otherIndex)).reading(otherIndex)));
  }

  /** Runs the indexed side into the sorted records from which its index is built. */
  SortedExchange index(PipelineBuilder rows, StageRunner stages) {
    SortedExchange sorted = stages.newSorted();
    stages.run(
        rows,
        (block, lazyRow) -> {
          Expression sorter =
              StageRunner.newSink(
                  block, ExternalSorter.class, sorted, Expressions.constant(Stage.ALL_ROWS));
          GeneratedRow row = lazyRow.materialize(fields(indexed), block);
          Expression payload = RowPacker.slice(indexedPacker().pack(row, block));
          Expression key = block.code().newObject(IndexKey.class);
          for (int branch = 0; branch < condition.branches().size(); branch++) {
            keys.write(condition.branches().get(branch), indexed, row, key, block);
            block.call(key, "addTo", sorter, Expressions.constant(branch), payload);
          }
        });
    return sorted;
  }

  /** Returns the step that joins a row of the other side with the rows of an index. */
  PipelineBuilder.Step search(SortedExchange index) {
    return (block, lazyRow, next) -> {
      GeneratedRow row = lazyRow.materialize(fields(probe), block);
      if (join.getJoinType().projectsRight()) {
        generateJoin(row, open(index, row, block), block, next);
        return;
      }
      GeneratedValue exists = exists(row, open(index, row, block), block);
      switch (join.getJoinType()) {
        case SEMI -> next.accept(block.when(exists.isTrue()), row);
        case ANTI -> next.accept(block.when(BooleanExpressions.not(exists.isTrue())), row);
        default -> next.accept(block, pair(row, GeneratedRow.of(Map.of(0, exists))));
      }
    };
  }

  /** Returns the step that pads the rows that match nothing in an index, and drops the others. */
  private PipelineBuilder.Step unmatched(SortedExchange index) {
    return (block, lazyRow, next) -> {
      GeneratedRow row = lazyRow.materialize(fields(probe), block);
      GeneratedValue exists = exists(row, open(index, row, block), block);
      next.accept(block.when(BooleanExpressions.not(exists.isTrue())), pair(row, nulls()));
    };
  }

  /** Returns an {@link IndexProbe} that is positioned before the candidates for a row. */
  private Expression open(SortedExchange index, GeneratedRow row, CodeBlock block) {
    ClassBuilder code = block.code();
    Expression cursor =
        code.newObject(
            IndexProbe.class,
            ClassBuilder.TASK,
            StageRunner.idOf(index, ExchangeHandle.Role.LOOKS_UP, code),
            Expressions.constant(condition.branches().size()),
            code.constant(RowSummarizer.class, summarizer));
    for (int branch = 0; branch < condition.branches().size(); branch++) {
      Expression range = code.once(Expressions.call(cursor, "range", Expressions.constant(branch)));
      keys.write(condition.branches().get(branch), probe, row, range, block);
    }
    block.call(cursor, "find");
    return cursor;
  }

  private void generateJoin(
      GeneratedRow row, Expression cursor, CodeBlock block, RowConsumer next) {
    boolean outer = join.getJoinType().isOuterJoin();
    RowConsumer output = outer ? new SharedConsumer(required.fields(join), next) : next;
    Expression matched = block.toVariable(BooleanExpressions.FALSE);
    CodeBlock each = PipelineBuilder.loopOver(cursor, block);
    GeneratedRow pair = pair(row, unpack(cursor, each));
    ExpressionCompiler compiler = RowOperators.compiler(join, pair);
    CodeBlock match = compiler.whenTrue(condition.predicate(), each);
    match.assign(matched, BooleanExpressions.TRUE);
    if (condition.branches().size() > 1) {
      Expression branch = Expressions.call(cursor, "branch");
      match = match.when(Expressions.equal(branch, firstTrueBranch(compiler, match)));
    }
    output.accept(match, pair);
    if (outer) {
      output.accept(block.when(BooleanExpressions.not(matched)), pair(row, nulls()));
    }
  }

  /** A pair may be found for several branches, and counts only for the first that it satisfies. */
  private Expression firstTrueBranch(ExpressionCompiler compiler, CodeBlock block) {
    Expression branch = Expressions.constant(0);
    for (List<RexNode> choices : condition.disjunctions()) {
      Expression last = Expressions.constant(choices.size() - 1);
      Expression chosen = block.toVariable(last);
      for (int i = 0; i < choices.size() - 1; i++) {
        compiler
            .whenTrue(choices.get(i), block.when(Expressions.equal(chosen, last)))
            .assign(chosen, Expressions.constant(i));
      }
      branch =
          Expressions.add(
              Expressions.multiply(branch, Expressions.constant(choices.size())), chosen);
    }
    return branch;
  }

  /** Returns whether a row has a match, or null if the condition is at best null. */
  private GeneratedValue exists(GeneratedRow row, Expression cursor, CodeBlock block) {
    Expression matched = block.toVariable(BooleanExpressions.FALSE);
    Expression sawNull = block.toVariable(BooleanExpressions.FALSE);
    CodeBlock each =
        block.loop(
            BooleanExpressions.and(
                BooleanExpressions.not(matched), Expressions.call(cursor, "next")));
    GeneratedValue result =
        RowOperators.compiler(join, pair(row, unpack(cursor, each)))
            .compile(condition.predicate(), each)
            .as(boolean.class, each);
    each.assign(matched, result.isTrue());
    each.assign(sawNull, BooleanExpressions.or(sawNull, result.isNull()));
    return new GeneratedValue(
        block.toVariable(BooleanExpressions.and(BooleanExpressions.not(matched), sawNull)),
        matched);
  }

  private static RowSummarizer summarizerOf(SummarizedJoin join, List<Integer> fields) {
    Map<Integer, OrderedAggregate.Direction> order = new LinkedHashMap<>();
    for (RelFieldCollation key :
        Iterables.filter(join.order(), it -> fields.contains(it.getFieldIndex()))) {
      order.putIfAbsent(
          fields.indexOf(key.getFieldIndex()),
          new OrderedAggregate.Direction(
              key.direction.isDescending(), !SortPlanner.nullsLast(key)));
    }
    List<RelDataTypeField> types = join.getInput(join.side()).getRowType().getFieldList();
    Map<Integer, AccumulatorKind> aggregates = new LinkedHashMap<>();
    join.aggregates()
        .forEach(
            (field, function) ->
                aggregates.put(
                    fields.indexOf(field),
                    HashAggregatePlanner.kindOf(function, types.get(field).getType())));
    return new RowSummarizer(
        fields.size(), ImmutableMap.copyOf(order), ImmutableMap.copyOf(aggregates));
  }

  private List<Integer> fields(int side) {
    return required.onInput(join, side).fields(join.getInput(side));
  }

  private RowPacker packer(int side) {
    return RowPacker.of(join.getInput(side).getRowType(), fields(side));
  }

  private RowPacker indexedPacker() {
    return summarizer.isEmpty()
        ? packer(indexed)
        : new RowPacker(Maps.toMap(fields(indexed), field -> Object.class));
  }

  private GeneratedRow unpack(Expression cursor, CodeBlock block) {
    GeneratedRow packed = indexedPacker().unpack(Expressions.call(cursor, "payload"), block);
    return (field, where) -> packed.get(field, where).asType(indexedType(field), where);
  }

  private GeneratedRow nulls() {
    return (field, block) -> GeneratedValue.nullOf(ExpressionCompiler.classOf(indexedType(field)));
  }

  private RelDataType indexedType(int field) {
    return join.getInput(indexed).getRowType().getFieldList().get(field).getType();
  }

  private GeneratedRow pair(GeneratedRow probeRow, GeneratedRow indexedRow) {
    int leftWidth = RelNodes.width(join.getInput(LEFT));
    return indexed == RIGHT
        ? GeneratedRow.concat(probeRow, leftWidth, indexedRow)
        : GeneratedRow.concat(indexedRow, leftWidth, probeRow);
  }
}
