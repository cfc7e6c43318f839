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
 * Plans a {@link Join} as a hash join. The build side is executed first and loaded into a hash
 * table. If the table is small, it is broadcast to all tasks and the probe side streams past it
 * without a shuffle. Otherwise both sides are partitioned, and each task joins some of the
 * partitions. With no equi-join keys, all rows have the same empty key.
 */
final class HashJoinPlanner {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  /**
   * A right side up to this size is the build side whatever the size of the left, so that rows keep
   * the left side's order.
   */
  private static final double SMALL_BYTES = 1 << 20;

  /**
   * How many times more rows the build side must be estimated to have for the probe side to run
   * first and supply a runtime filter.
   */
  private static final int RUNTIME_FILTER_RATIO = 2;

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
    // The side that must be the build side may be much the larger, and is then filtered by the
    // probe side's keys.
    boolean probeFirst =
        acceptsRuntimeFilter(build)
            && sizes.bytes(join.getInput(build)) > SMALL_BYTES
            && RUNTIME_FILTER_RATIO * sizes.rows(join.getInput(probe))
                < sizes.rows(join.getInput(build));
    PartitionedExchange probeExchange = probeFirst ? shuffle(probe, null, executor) : null;
    PartitionedExchange buildExchange = shuffle(build, probeExchange, executor);
    if (IndexJoinPlanner.beatsHashing(join, buildExchange, stages)) {
      PartitionedExchange probed = probeExchange;
      return IndexJoinPlanner.plan(
          join,
          required,
          build,
          stages.readAll(buildExchange, packer(build)),
          () ->
              probed == null
                  ? executor.input(join, probe, required)
                  : stages.readAll(probed, packer(probe)),
          stages);
    }

    // Only a task that sees every probe row for a key can tell that a build row is unmatched.
    boolean broadcast =
        !keepsUnmatched(build)
            && (buildExchange.fitsBroadcastTable(stages.run().budget()) || keys.keys().isEmpty());
    if (probeExchange == null && broadcast) {
      return input(
              probe, RuntimeFilter.savesWork(join.getInput(probe)) ? buildExchange : null, executor)
          .then(probeStep(buildExchange, false))
          .reading(buildExchange);
    }
    probeExchange = probeExchange == null ? shuffle(probe, buildExchange, executor) : probeExchange;
    ExchangeHandle.Role role =
        keepsUnmatched(build) ? ExchangeHandle.Role.READS : ExchangeHandle.Role.STREAMS;
    return StageRunner.read(
            probeExchange,
            role,
            stages.splitPartitions(buildExchange, List.of(probeExchange)),
            packer(probe))
        .then(probeStep(buildExchange, true))
        .reading(buildExchange);
  }

  private boolean acceptsRuntimeFilter(int side) {
    return !keepsUnmatched(side) && !keys.fields(side).isEmpty();
  }

  /**
   * Plans one side, with a runtime filter on the keys of {@code other} if that side has run and a
   * filter is worthwhile.
   */
  private PipelineBuilder input(
      int side, @Nullable PartitionedExchange other, PlanExecutor executor) {
    RelNode plan = join.getInput(side);
    if (other != null
        && acceptsRuntimeFilter(side)
        && executor.estimator().bytes(plan) > SMALL_BYTES
        && isBloomFilterCheap(other, executor.stages().run())) {
      plan = RuntimeFilter.pushDown(plan, keys.fields(side), keys, other);
    }
    return executor.plan(plan, required.onInput(join, side));
  }

  /**
   * Whether a Bloom filter of the keys is cheap enough. Each remote machine fetches the whole
   * exchange to build it.
   */
  private static boolean isBloomFilterCheap(PartitionedExchange keys, ExecutionContext context) {
    return keys.rows() * BloomFilter.BYTES_PER_KEY < context.budget().workingBytes() / 4
        && (!context.workers().areRemote() || keys.fitsBroadcastTable(context.budget()));
  }

  private boolean keepsUnmatched(int side) {
    JoinRelType type = join.getJoinType();
    return side == LEFT
        ? type.generatesNullsOnRight() || type == JoinRelType.ANTI || type == JoinRelType.LEFT_MARK
        : type.generatesNullsOnLeft();
  }

  private RowPacker packer(int side) {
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
          Expression payload = packer(side).pack(row, kept);
          kept.call(
              StageRunner.newSink(block, ShuffleWriter.class, exchange),
              "add",
              RowPacker.slice(key),
              RowPacker.slice(payload));
        };
    executor.stages().run(input, sink);
    return exchange;
  }

  private PipelineBuilder.Step probeStep(PartitionedExchange buildExchange, boolean partitioned) {
    return (block, row, next) -> {
      Expression table =
          block
              .code()
              .newObject(
                  HashJoinProbe.class,
                  ClassBuilder.TASK,
                  StageRunner.idOf(
                      buildExchange,
                      partitioned ? ExchangeHandle.Role.READS : ExchangeHandle.Role.LOOKS_UP,
                      block.code()),
                  Expressions.constant(partitioned));
      if (join.getJoinType().projectsRight()) {
        generateJoin(row, table, block, next);
      } else {
        generateSemiJoin(row, table, block, next);
      }
    };
  }

  /** Generates an inner or outer join. */
  private void generateJoin(GeneratedRow row, Expression table, CodeBlock block, RowConsumer next) {
    CodeBlock afterwards = block.code().newPhase();
    RowConsumer output =
        join.getJoinType() == JoinRelType.INNER
            ? next
            : new SharedConsumer(required.fields(join), next);
    Expression matched = block.toVariable(BooleanExpressions.FALSE);
    forEachCandidate(
        row,
        table,
        BooleanExpressions.TRUE,
        block,
        (each, pair) -> {
          CodeBlock match = RowOperators.compiler(join, pair).whenTrue(keys.residual(), each);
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

  /** Generates a semi, anti or mark join, which checks only whether a row has a match. */
  private void generateSemiJoin(
      GeneratedRow row, Expression table, CodeBlock block, RowConsumer next) {
    Expression matched = block.toVariable(BooleanExpressions.FALSE);
    Expression sawNull = block.toVariable(BooleanExpressions.FALSE);
    forEachCandidate(
        row,
        table,
        BooleanExpressions.not(matched),
        block,
        (each, pair) -> {
          GeneratedValue residual =
              RowOperators.compiler(join, pair)
                  .compile(keys.residual(), each)
                  .as(boolean.class, each);
          each.assign(matched, residual.isTrue());
          each.assign(sawNull, BooleanExpressions.or(sawNull, residual.isNull()));
        });
    switch (join.getJoinType()) {
      case SEMI -> next.accept(block.when(matched), row);
      case ANTI -> next.accept(block.when(BooleanExpressions.not(matched)), row);
      default -> {
        GeneratedValue mark =
            new GeneratedValue(
                block.toVariable(BooleanExpressions.and(BooleanExpressions.not(matched), sawNull)),
                matched);
        next.accept(block, pair(row, GeneratedRow.of(Map.of(0, mark))));
      }
    }
  }

  /**
   * Generates the loop over the build rows that have the key of {@code row}. It runs while {@code
   * wantsMore} is true.
   */
  private void forEachCandidate(
      GeneratedRow row, Expression table, Expression wantsMore, CodeBlock block, RowConsumer body) {
    Expression key = RowPacker.newWriter(block);
    Expression canMatch = keys.write(probe, RowOperators.compiler(join, row), key, block);
    CodeBlock found =
        block.when(
            BooleanExpressions.and(
                canMatch, Expressions.call(table, "find", RowPacker.slice(key))));
    GeneratedRow materialized = row.materialize(packer(probe).fields().keySet(), found);
    CodeBlock each = found.loop(BooleanExpressions.and(wantsMore, Expressions.call(table, "next")));
    body.accept(each, pair(materialized, unpack(table, each)));
  }

  private GeneratedRow unpack(Expression table, CodeBlock block) {
    return packer(build).unpack(Expressions.call(table, "payload"), block);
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
