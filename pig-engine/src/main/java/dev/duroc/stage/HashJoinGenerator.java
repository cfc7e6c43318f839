package dev.duroc.stage;

import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.row.IntegerKeySet;
import dev.duroc.runtime.ExchangeHandle;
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
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** Generates the code of a hash join whose input {@code build} is in the table. */
final class HashJoinGenerator {
  private final Join join;
  private final RequiredProperties required;
  private final EquiJoinKeys keys;
  private final int build;
  private final int probe;

  HashJoinGenerator(Join join, RequiredProperties required, EquiJoinKeys keys, int build) {
    this.join = join;
    this.required = required;
    this.keys = keys;
    this.build = build;
    this.probe = 1 - build;
  }

  /** Whether a join returns the rows of one of its inputs that have no match. */
  static boolean keepsUnmatched(Join join, int side) {
    JoinRelType type = join.getJoinType();
    return side == 0
        ? type.generatesNullsOnRight() || type == JoinRelType.ANTI || type == JoinRelType.LEFT_MARK
        : type.generatesNullsOnLeft();
  }

  RowPacker packer(int side) {
    return RowPacker.of(join.getInput(side), required.onInput(join, side));
  }

  /** Returns the sink that writes the rows of one side to an exchange, by key. */
  RowConsumer shuffleSink(int side, PartitionedExchange exchange) {
    return (block, row) -> {
      Expression key = RowPacker.newWriter(block);
      Expression canMatch = keys.write(side, RowOperators.compiler(join, row), key, block);
      CodeBlock kept = keepsUnmatched(join, side) ? block : block.when(canMatch);
      Expression payload = packer(side).pack(row, kept);
      kept.call(
          StageRunner.newSink(block, ShuffleWriter.class, exchange),
          "add",
          RowPacker.slice(key),
          RowPacker.slice(payload));
    };
  }

  /**
   * Returns the step that joins a probe row with the table of an exchange.
   *
   * @param partitioned whether each task has a table of its own split
   * @param denseKeys the exact set of the keys, if they are to be looked up as integers
   */
  PipelineBuilder.Step probeStep(
      PartitionedExchange buildExchange, boolean partitioned, @Nullable IntegerKeySet denseKeys) {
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
                  denseKeys == null
                      ? Expressions.constant(partitioned)
                      : block.code().constant(IntegerKeySet.class, denseKeys));
      Expression found =
          denseKeys == null ? find(row, table, block) : findInteger(row, table, block);
      if (join.getJoinType().projectsRight()) {
        generateJoin(row, table, found, block, next);
      } else {
        generateSemiJoin(row, table, found, block, next);
      }
    };
  }

  /** Returns the condition that looks a row's key up, and is true if the table has it. */
  private Expression find(GeneratedRow row, Expression table, CodeBlock block) {
    Expression key = RowPacker.newWriter(block);
    Expression canMatch = keys.write(probe, RowOperators.compiler(join, row), key, block);
    return BooleanExpressions.and(canMatch, Expressions.call(table, "find", RowPacker.slice(key)));
  }

  private Expression findInteger(GeneratedRow row, Expression table, CodeBlock block) {
    GeneratedValue key =
        RowOperators.compiler(join, row)
            .compile(keys.keys().get(0).sides().get(probe), block)
            .as(long.class, block);
    return BooleanExpressions.and(
        BooleanExpressions.not(key.isNull()),
        Expressions.call(table, "findInteger", key.content()));
  }

  /** Generates an inner or outer join. */
  private void generateJoin(
      GeneratedRow row, Expression table, Expression found, CodeBlock block, RowConsumer next) {
    CodeBlock afterwards = block.code().newPhase();
    RowConsumer output =
        join.getJoinType() == JoinRelType.INNER
            ? next
            : new SharedConsumer(required.fields(join), next);
    Expression matched = block.toVariable(BooleanExpressions.FALSE);
    forEachCandidate(
        row,
        table,
        found,
        BooleanExpressions.TRUE,
        block,
        (each, pair) -> {
          CodeBlock match = RowOperators.compiler(join, pair).whenTrue(keys.residual(), each);
          match.assign(matched, BooleanExpressions.TRUE);
          if (keepsUnmatched(join, build)) {
            match.call(table, "markMatched");
          }
          output.accept(match, pair);
        });
    if (keepsUnmatched(join, probe)) {
      output.accept(block.when(BooleanExpressions.not(matched)), pair(row, nulls(build)));
    }
    if (keepsUnmatched(join, build)) {
      CodeBlock each = afterwards.loop(Expressions.call(table, "nextUnmatched"));
      output.accept(each, pair(nulls(probe), unpack(table, each)));
    }
  }

  /** Generates a semi, anti or mark join, which checks only whether a row has a match. */
  private void generateSemiJoin(
      GeneratedRow row, Expression table, Expression found, CodeBlock block, RowConsumer next) {
    Expression matched = block.toVariable(BooleanExpressions.FALSE);
    Expression sawNull = block.toVariable(BooleanExpressions.FALSE);
    forEachCandidate(
        row,
        table,
        found,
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
      GeneratedRow row,
      Expression table,
      Expression found,
      Expression wantsMore,
      CodeBlock block,
      RowConsumer body) {
    CodeBlock matching = block.when(found);
    GeneratedRow materialized = row.materialize(packer(probe).fields().keySet(), matching);
    CodeBlock each =
        matching.loop(BooleanExpressions.and(wantsMore, Expressions.call(table, "next")));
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
    return build == 1
        ? GeneratedRow.concat(probeRow, leftWidth, buildRow)
        : GeneratedRow.concat(buildRow, leftWidth, probeRow);
  }
}
