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

/** Runs the stage that finds where the records of large CSV files start, beside their bytes. */
final class SplitBoundaryScan {
  private SplitBoundaryScan() {}

  static List<CsvSplitBoundaries.Survey> of(
      List<FileRange> ranges, FileFormat format, ExecutionContext run) {
    PipelineBuilder.Source source =
        (block, next) ->
            block.call(
                ClassBuilder.TASK, "survey", block.code().constant(FileFormat.class, format));
    List<Split> splits = ranges.stream().<Split>map(Split.ToSurvey::new).toList();
    try (StageOutput output =
        new StageOutput(PipelineBuilder.from(source, splits), (block, row) -> {}, run)) {
      return ranges.stream()
          .map(range -> CsvSplitBoundaries.Survey.read(requireNonNull(output.nextChunk())))
          .toList();
    }
  }
}
