package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Plans a {@link RecursiveUnion}: runs its seed, and then its step again and again, each round into
 * a buffer that the next one reads.
 */
final class RecursiveUnionPlanner {
  static final int MAX_ROUNDS = 100_000;

  /** The rows of all rounds so far, and the stretch at which the last starts. */
  private record Rounds(PartitionedExchange all, int latestFrom) {}

  private final Map<Span, Rounds> running = new HashMap<>();

  PipelineBuilder plan(RecursiveUnion union, RequiredProperties required, PlanExecutor executor) {
    StageRunner stages = executor.stages();
    RowPacker packer = RowPacker.of(union, RequiredProperties.EVERYTHING);
    PartitionedExchange all = stages.newPartitions(false);
    for (int round = 0; all.rows() < required.rows(); round++) {
      if (round > MAX_ROUNDS) {
        throw neverEnds(union.query());
      }
      int before = all.stretches().size();
      stages.append(
          executor.input(union, round == 0 ? 0 : 1, required), packer, Stage.ALL_ROWS, all);
      if (round > 0 && all.stretches().size() == before) {
        break;
      }
      running.put(union.query(), new Rounds(all, before));
    }
    return stages.readInOrder(all, 0, packer);
  }

  PipelineBuilder read(RecursiveUnion.Latest latest, StageRunner stages) {
    Rounds rounds = requireNonNull(running.get(latest.query()));
    return stages
        .readInOrder(
            rounds.all(),
            latest.ever() ? 0 : rounds.latestFrom(),
            RowPacker.of(latest, RequiredProperties.EVERYTHING))
        .keepingItsInputs();
  }

  private static DurocException neverEnds(Span query) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED,
            String.format(
                Locale.ROOT, "`%s` still finds rows after %,d rounds", query.text(), MAX_ROUNDS))
        .at(query)
        .because("its second half may never run out of rows, or the data may hold a cycle")
        .fix(
            "end it with a WHERE, or write UNION for UNION ALL to leave out rows that have been seen")
        .toException();
  }
}
