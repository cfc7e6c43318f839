package dev.duroc.stage;

import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.optimize.join.CardinalityEstimator;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.hash.BloomFilter;
import dev.duroc.runtime.hash.HashJoinProbe;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.hash.ShuffleWriter;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowConsumer;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.SharedConsumer;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@link Join}. One side, the build side, is run first and put in a hash table. If that
 * turns out small, all tasks share it and the other side streams past without stopping. If not,
 * both sides are partitioned, and each task joins a part. With no equality to hash, all rows have
 * one empty key.
 */
final class HashJoinPlanner {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  /**
   * A right side up to this size is built whatever the left's, so that rows keep the left's order.
   */
  private static final double SMALL_BYTES = 1 << 20;

  /** How many times larger one side must seem for the other to run first and sift it. */
  private static final int SIFTING_RATIO = 2;

  private final Join join;
  private final RequiredProperties required;
  private final EquiJoinKeys keys;
  private final int build;
  private final int probe;

  private HashJoinPlanner(Join join, RequiredProperties required, int build) {
    this.join = join;
    this.required = required;
    this.keys = EquiJoinKeys.of(join);
    this.build = build;
    this.probe = 1 - build;
  }

  static PipelineBuilder plan(Join join, RequiredProperties required, PlanExecutor executor) {
    int build =
        switch (join.getJoinType()) {
          case LEFT, SEMI, ANTI, LEFT_MARK -> RIGHT;
          case RIGHT -> LEFT;
          case INNER, FULL -> {
            CardinalityEstimator sizes = executor.estimator();
            double right = sizes.bytes(join.getRight());
            yield right > SMALL_BYTES && sizes.bytes(join.getLeft()) < right ? LEFT : RIGHT;
          }
          default ->
              throw Diagnostic.unsupported("a join of the kind " + join.getJoinType())
                  .toException();
        };
    return new HashJoinPlanner(join, required, build).plan(executor);
  }

  private PipelineBuilder plan(PlanExecutor executor) {
    StageRunner stages = executor.stages();
    CardinalityEstimator sizes = executor.estimator();
    // The side that must be built may be much the larger, and is then sifted by the other's keys.
    boolean probeFirst =
        canSift(build)
            && sizes.bytes(join.getInput(build)) > SMALL_BYTES
            && SIFTING_RATIO * sizes.rows(join.getInput(probe)) < sizes.rows(join.getInput(build));
    PartitionedExchange probing = probeFirst ? shuffle(probe, null, executor) : null;
    PartitionedExchange built = shuffle(build, probing, executor);
    // Only a task that has seen every match of a row can tell that it has none.
    boolean shared =
        !keepsUnmatched(build)
            && (built.fitsOneTable(stages.run().budget()) || keys.keys().isEmpty());
    if (probing == null && shared) {
      return input(probe, RuntimeFilter.savesWork(join.getInput(probe)) ? built : null, executor)
          .then(probing(built, false))
          .reading(built);
    }
    probing = probing == null ? shuffle(probe, built, executor) : probing;
    ExchangeHandle.Role role =
        keepsUnmatched(build) ? ExchangeHandle.Role.READS : ExchangeHandle.Role.STREAMS;
    return StageRunner.read(
            probing, role, stages.splitPartitions(built, List.of(probing)), packing(probe))
        .then(probing(built, true))
        .reading(built);
  }

  private boolean canSift(int side) {
    return !keepsUnmatched(side) && !keys.fields(side).isEmpty();
  }

  /**
   * The rows of one side, sifted by the keys of the {@code other} if that has run and it is
   * worthwhile.
   */
  private PipelineBuilder input(
      int side, @Nullable PartitionedExchange other, PlanExecutor executor) {
    RelNode plan = join.getInput(side);
    if (other != null
        && canSift(side)
        && executor.estimator().bytes(plan) > SMALL_BYTES
        && makesSmallSieve(other, executor.stages().run())) {
      plan = RuntimeFilter.plan(plan, keys.fields(side), keys, other);
    }
    return executor.plan(plan, required.onInput(join, side));
  }

  /** Each remote machine fetches all of the exchange to make the sieve. */
  private static boolean makesSmallSieve(PartitionedExchange keys, ExecutionContext run) {
    return keys.rows() * BloomFilter.BYTES_PER_KEY < run.budget().workingBytes() / 4
        && (!run.workers().areRemote() || keys.fitsOneTable(run.budget()));
  }

  private boolean keepsUnmatched(int side) {
    JoinRelType type = join.getJoinType();
    return side == LEFT
        ? type.generatesNullsOnRight() || type == JoinRelType.ANTI || type == JoinRelType.LEFT_MARK
        : type.generatesNullsOnLeft();
  }

  private RowPacker packing(int side) {
    return RowPacker.of(join.getInput(side), required.onInput(join, side));
  }

  private PartitionedExchange shuffle(
      int side, @Nullable PartitionedExchange other, PlanExecutor executor) {
    PipelineBuilder input = input(side, other, executor);
    PartitionedExchange exchange = executor.stages().newPartitions(!keys.keys().isEmpty());
    RowConsumer sink =
        (block, row) -> {
          Expression key = RowPacker.newWriter(block);
          Expression canMatch = keys.write(side, RowOperators.compiler(join, row), key, block);
          CodeBlock kept = keepsUnmatched(side) ? block : block.when(canMatch);
          Expression payload = packing(side).pack(row, kept);
          kept.call(
              StageRunner.newSink(block, ShuffleWriter.class, exchange),
              "add",
              RowPacker.slice(key),
              RowPacker.slice(payload));
        };
    executor.stages().run(input, sink);
    return exchange;
  }

  private PipelineBuilder.Step probing(PartitionedExchange built, boolean partitioned) {
    return (block, row, next) -> {
      Expression table =
          block
              .code()
              .newObject(
                  HashJoinProbe.class,
                  ClassBuilder.TASK,
                  StageRunner.idOf(
                      built,
                      partitioned ? ExchangeHandle.Role.READS : ExchangeHandle.Role.CONSULTS,
                      block.code()),
                  Expressions.constant(partitioned));
      if (join.getJoinType().projectsRight()) {
        pairUp(row, table, block, next);
      } else {
        lookUp(row, table, block, next);
      }
    };
  }

  /** Generates an inner or outer join. */
  private void pairUp(GeneratedRow row, Expression table, CodeBlock block, RowConsumer next) {
    CodeBlock afterwards = block.code().newPhase();
    RowConsumer output =
        join.getJoinType() == JoinRelType.INNER
            ? next
            : new SharedConsumer(required.fields(join), next);
    Expression matched = block.keep(BooleanExpressions.FALSE);
    forEachCandidate(
        row,
        table,
        BooleanExpressions.TRUE,
        block,
        (each, pair) -> {
          CodeBlock match = RowOperators.compiler(join, pair).whenTrue(keys.rest(), each);
          match.assign(matched, BooleanExpressions.TRUE);
          if (keepsUnmatched(build)) {
            match.call(table, "markMatched");
          }
          output.accept(match, pair);
        });
    if (keepsUnmatched(probe)) {
      output.accept(block.when(BooleanExpressions.not(matched)), pair(row, nulls(build)));
    }
    if (keepsUnmatched(build)) {
      CodeBlock each = afterwards.loop(Expressions.call(table, "nextUnmatched"));
      output.accept(each, pair(nulls(probe), unpack(table, each)));
    }
  }

  /** Generates a semi, anti or mark join, which asks only whether a row has a match. */
  private void lookUp(GeneratedRow row, Expression table, CodeBlock block, RowConsumer next) {
    Expression matched = block.keep(BooleanExpressions.FALSE);
    Expression sawNull = block.keep(BooleanExpressions.FALSE);
    forEachCandidate(
        row,
        table,
        BooleanExpressions.not(matched),
        block,
        (each, pair) -> {
          GeneratedValue test =
              RowOperators.compiler(join, pair).compile(keys.rest(), each).as(boolean.class, each);
          each.assign(matched, test.isTrue());
          each.assign(sawNull, BooleanExpressions.or(sawNull, test.isNull()));
        });
    switch (join.getJoinType()) {
      case SEMI -> next.accept(block.when(matched), row);
      case ANTI -> next.accept(block.when(BooleanExpressions.not(matched)), row);
      default -> {
        GeneratedValue mark =
            new GeneratedValue(
                block.keep(BooleanExpressions.and(BooleanExpressions.not(matched), sawNull)),
                matched);
        next.accept(block, pair(row, GeneratedRow.of(Map.of(0, mark))));
      }
    }
  }

  /**
   * Generates the loop over the rows that have the key of {@code row}, for as long as more are
   * wanted.
   */
  private void forEachCandidate(
      GeneratedRow row, Expression table, Expression wantsMore, CodeBlock block, RowConsumer body) {
    Expression key = RowPacker.newWriter(block);
    Expression canMatch = keys.write(probe, RowOperators.compiler(join, row), key, block);
    CodeBlock found =
        block.when(
            BooleanExpressions.and(
                canMatch, Expressions.call(table, "find", RowPacker.slice(key))));
    GeneratedRow fixed = row.fix(packing(probe).fields().keySet(), found);
    CodeBlock each = found.loop(BooleanExpressions.and(wantsMore, Expressions.call(table, "next")));
    body.accept(each, pair(fixed, unpack(table, each)));
  }

  private GeneratedRow unpack(Expression table, CodeBlock block) {
    return packing(build).unpack(Expressions.call(table, "payload"), block);
  }

  private GeneratedRow nulls(int side) {
    List<RelDataTypeField> fields = join.getInput(side).getRowType().getFieldList();
    return (field, block) ->
        GeneratedValue.nullOf(ExpressionCompiler.classOf(fields.get(field).getType()));
  }

  private GeneratedRow pair(GeneratedRow probeRow, GeneratedRow buildRow) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    return build == RIGHT
        ? GeneratedRow.concat(probeRow, leftWidth, buildRow)
        : GeneratedRow.concat(buildRow, leftWidth, probeRow);
  }
}
