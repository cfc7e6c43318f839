package dev.duroc.stage;

import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.optimize.join.Estimates;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.hash.JoinProbe;
import dev.duroc.runtime.hash.KeySieve;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.hash.Shuffler;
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
final class HashJoin {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;

  /**
   * A right side up to this size is built whatever the left's, so that rows keep the left's order.
   */
  private static final double SMALL_BYTES = 1 << 20;

  /** How many times larger one side must seem for the other to run first and sift it. */
  private static final int SIFTING_RATIO = 2;

  private final Join join;
  private final Demand demand;
  private final JoinKeys keys;
  private final int build;
  private final int probe;

  private HashJoin(Join join, Demand demand, int build) {
    this.join = join;
    this.demand = demand;
    this.keys = JoinKeys.of(join);
    this.build = build;
    this.probe = 1 - build;
  }

  static Flow plan(Join join, Demand demand, Planner planner) {
    int build =
        switch (join.getJoinType()) {
          case LEFT, SEMI, ANTI, LEFT_MARK -> RIGHT;
          case RIGHT -> LEFT;
          case INNER, FULL -> {
            Estimates sizes = planner.estimates();
            double right = sizes.bytes(join.getRight());
            yield right > SMALL_BYTES && sizes.bytes(join.getLeft()) < right ? LEFT : RIGHT;
          }
          default ->
              throw Diagnostic.unsupported("a join of the kind " + join.getJoinType())
                  .toException();
        };
    return new HashJoin(join, demand, build).plan(planner);
  }

  private Flow plan(Planner planner) {
    Stages stages = planner.stages();
    Estimates sizes = planner.estimates();
    // The side that must be built may be much the larger, and is then sifted by the other's keys.
    boolean probeFirst =
        canSift(build)
            && sizes.bytes(join.getInput(build)) > SMALL_BYTES
            && SIFTING_RATIO * sizes.rows(join.getInput(probe)) < sizes.rows(join.getInput(build));
    PartitionedExchange probing = probeFirst ? shuffle(probe, null, planner) : null;
    PartitionedExchange built = shuffle(build, probing, planner);
    // Only a task that has seen every match of a row can tell that it has none.
    boolean shared =
        !keepsUnmatched(build)
            && (built.fitsOneTable(stages.run().budget()) || keys.keys().isEmpty());
    if (probing == null && shared) {
      return input(probe, Sifted.savesWork(join.getInput(probe)) ? built : null, planner)
          .then(probing(built, false))
          .reading(built);
    }
    probing = probing == null ? shuffle(probe, built, planner) : probing;
    Port.Role role = keepsUnmatched(build) ? Port.Role.READS : Port.Role.STREAMS;
    return Stages.read(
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
  private Flow input(int side, @Nullable PartitionedExchange other, Planner planner) {
    RelNode plan = join.getInput(side);
    if (other != null
        && canSift(side)
        && planner.estimates().bytes(plan) > SMALL_BYTES
        && makesSmallSieve(other, planner.stages().run())) {
      plan = Sifted.plan(plan, keys.fields(side), keys, other);
    }
    return planner.plan(plan, demand.onInput(join, side));
  }

  /** Each remote machine fetches all of the exchange to make the sieve. */
  private static boolean makesSmallSieve(PartitionedExchange keys, RunContext run) {
    return keys.rows() * KeySieve.BYTES_PER_KEY < run.budget().workingBytes() / 4
        && (!run.workers().areRemote() || keys.fitsOneTable(run.budget()));
  }

  private boolean keepsUnmatched(int side) {
    JoinRelType type = join.getJoinType();
    return side == LEFT
        ? type.generatesNullsOnRight() || type == JoinRelType.ANTI || type == JoinRelType.LEFT_MARK
        : type.generatesNullsOnLeft();
  }

  private Packing packing(int side) {
    return Packing.of(join.getInput(side), demand.onInput(join, side));
  }

  private PartitionedExchange shuffle(
      int side, @Nullable PartitionedExchange other, Planner planner) {
    Flow input = input(side, other, planner);
    PartitionedExchange exchange = planner.stages().newPartitions(!keys.keys().isEmpty());
    RowConsumer sink =
        (block, row) -> {
          Expression key = Packing.newWriter(block);
          Expression canMatch = keys.write(side, Steps.compiler(join, row), key, block);
          Block kept = keepsUnmatched(side) ? block : block.when(canMatch);
          Expression payload = packing(side).pack(row, kept);
          kept.call(
              Stages.newSink(block, Shuffler.class, exchange),
              "add",
              Packing.slice(key),
              Packing.slice(payload));
        };
    planner.stages().run(input, sink);
    return exchange;
  }

  private Flow.Step probing(PartitionedExchange built, boolean partitioned) {
    return (block, row, next) -> {
      Expression table =
          block
              .code()
              .newObject(
                  JoinProbe.class,
                  ClassBuilder.TASK,
                  Stages.idOf(
                      built, partitioned ? Port.Role.READS : Port.Role.CONSULTS, block.code()),
                  Expressions.constant(partitioned));
      if (join.getJoinType().projectsRight()) {
        pairUp(row, table, block, next);
      } else {
        lookUp(row, table, block, next);
      }
    };
  }

  /** Generates an inner or outer join. */
  private void pairUp(Row row, Expression table, Block block, RowConsumer next) {
    Block afterwards = block.code().newPhase();
    RowConsumer output =
        join.getJoinType() == JoinRelType.INNER ? next : new Confluence(demand.fields(join), next);
    Expression matched = block.keep(Logic.FALSE);
    forEachCandidate(
        row,
        table,
        Logic.TRUE,
        block,
        (each, pair) -> {
          Block match = Steps.compiler(join, pair).whenTrue(keys.rest(), each);
          match.assign(matched, Logic.TRUE);
          if (keepsUnmatched(build)) {
            match.call(table, "markMatched");
          }
          output.accept(match, pair);
        });
    if (keepsUnmatched(probe)) {
      output.accept(block.when(Logic.not(matched)), pair(row, nulls(build)));
    }
    if (keepsUnmatched(build)) {
      Block each = afterwards.loop(Expressions.call(table, "nextUnmatched"));
      output.accept(each, pair(nulls(probe), unpack(table, each)));
    }
  }

  /** Generates a semi, anti or mark join, which asks only whether a row has a match. */
  private void lookUp(Row row, Expression table, Block block, RowConsumer next) {
    Expression matched = block.keep(Logic.FALSE);
    Expression sawNull = block.keep(Logic.FALSE);
    forEachCandidate(
        row,
        table,
        Logic.not(matched),
        block,
        (each, pair) -> {
          Value test =
              Steps.compiler(join, pair).compile(keys.rest(), each).as(boolean.class, each);
          each.assign(matched, test.isTrue());
          each.assign(sawNull, Logic.or(sawNull, test.isNull()));
        });
    switch (join.getJoinType()) {
      case SEMI -> next.accept(block.when(matched), row);
      case ANTI -> next.accept(block.when(Logic.not(matched)), row);
      default -> {
        Value mark = new Value(block.keep(Logic.and(Logic.not(matched), sawNull)), matched);
        next.accept(block, pair(row, Row.of(Map.of(0, mark))));
      }
    }
  }

  /**
   * Generates the loop over the rows that have the key of {@code row}, for as long as more are
   * wanted.
   */
  private void forEachCandidate(
      Row row, Expression table, Expression wantsMore, Block block, RowConsumer body) {
    Expression key = Packing.newWriter(block);
    Expression canMatch = keys.write(probe, Steps.compiler(join, row), key, block);
    Block found =
        block.when(Logic.and(canMatch, Expressions.call(table, "find", Packing.slice(key))));
    Row fixed = row.fix(packing(probe).fields().keySet(), found);
    Block each = found.loop(Logic.and(wantsMore, Expressions.call(table, "next")));
    body.accept(each, pair(fixed, unpack(table, each)));
  }

  private Row unpack(Expression table, Block block) {
    return packing(build).unpack(Expressions.call(table, "payload"), block);
  }

  private Row nulls(int side) {
    List<RelDataTypeField> fields = join.getInput(side).getRowType().getFieldList();
    return (field, block) -> Value.nullOf(ExpressionCompiler.classOf(fields.get(field).getType()));
  }

  private Row pair(Row probeRow, Row buildRow) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    return build == RIGHT
        ? Row.concat(probeRow, leftWidth, buildRow)
        : Row.concat(buildRow, leftWidth, probeRow);
  }
}
