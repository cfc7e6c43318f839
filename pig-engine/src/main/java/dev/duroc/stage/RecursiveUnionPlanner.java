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
 * Plans a {@link RecursiveUnion}: runs its seed, and then its recursive step repeatedly. Each
 * iteration writes to a buffer that the next one reads.
 */
final class RecursiveUnionPlanner {
  static final int MAX_ITERATIONS = 100_000;

  /** The rows of all iterations so far, and the segment at which the latest iteration starts. */
  private record Iterations(PartitionedExchange all, int latestFrom) {}

  private final Map<Span, Iterations> running = new HashMap<>();

  PipelineBuilder plan(RecursiveUnion union, RequiredProperties required, PlanExecutor executor) {
    StageRunner stages = executor.stages();
    RowPacker packer = RowPacker.of(union, RequiredProperties.EVERYTHING);
    PartitionedExchange all = stages.newPartitions(false);
    for (int iteration = 0; all.rows() < required.rows(); iteration++) {
      if (iteration > MAX_ITERATIONS) {
        throw tooManyIterations(union.nameSpan());
      }
      int before = all.segmentSizes().size();
      stages.append(
          executor.input(union, iteration == 0 ? 0 : 1, required), packer, Stage.ALL_ROWS, all);
      if (iteration > 0 && all.segmentSizes().size() == before) {
        break;
      }
      running.put(union.nameSpan(), new Iterations(all, before));
    }
    return stages.readInOrder(all, 0, packer);
  }

  PipelineBuilder read(RecursiveUnion.WorkingTable workingTable, StageRunner stages) {
    Iterations iterations = requireNonNull(running.get(workingTable.nameSpan()));
    return stages
        .readInOrder(
            iterations.all(),
            workingTable.allIterations() ? 0 : iterations.latestFrom(),
            RowPacker.of(workingTable, RequiredProperties.EVERYTHING))
        .retainingInputs();
  }

  private static DurocException tooManyIterations(Span query) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED,
            String.format(
                Locale.ROOT,
                "`%s` still finds rows after %,d iterations",
                query.text(),
                MAX_ITERATIONS))
        .at(query)
        .because("its second half may never run out of rows, or the data may hold a cycle")
        .fix(
            "end it with a WHERE, or write UNION for UNION ALL to leave out rows that have been seen")
        .toException();
  }
}
