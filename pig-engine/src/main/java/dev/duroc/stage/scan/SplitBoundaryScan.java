package dev.duroc.stage.scan;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileFormat;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.format.CsvSplitBoundaries;
import dev.duroc.format.FileRange;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Split;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.StageOutput;
import java.util.List;

/**
 * Runs the stage that finds the record boundaries of large CSV files, where their bytes are stored.
 */
final class SplitBoundaryScan {
  private SplitBoundaryScan() {}

  static List<CsvSplitBoundaries.QuoteSummary> of(
      List<FileRange> ranges, FileFormat format, ExecutionContext context) {
    PipelineBuilder.Source source =
        (block, next) ->
            block.call(
                ClassBuilder.TASK,
                "summarizeQuotes",
                block.code().constant(FileFormat.class, format));
    List<Split> splits = ranges.stream().<Split>map(Split.QuoteScan::new).toList();
    try (StageOutput output =
        new StageOutput(PipelineBuilder.from(source, splits), (block, row) -> {}, context)) {
      return ranges.stream()
          .map(range -> CsvSplitBoundaries.QuoteSummary.read(requireNonNull(output.nextChunk())))
          .toList();
    }
  }
}
