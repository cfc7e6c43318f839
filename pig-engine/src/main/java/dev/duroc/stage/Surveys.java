package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileFormat;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.format.FileRange;
import dev.duroc.format.RecordStarts;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Split;
import java.util.List;

/** Runs the stage that finds where the records of large CSV files start, beside their bytes. */
final class Surveys {
  private Surveys() {}

  static List<RecordStarts.Survey> of(List<FileRange> ranges, FileFormat format, RunContext run) {
    Flow.Source source =
        (block, next) ->
            block.call(
                ClassBuilder.TASK, "survey", block.code().constant(FileFormat.class, format));
    List<Split> splits = ranges.stream().<Split>map(Split.ToSurvey::new).toList();
    try (Output output = new Output(Flow.from(source, splits), (block, row) -> {}, run)) {
      return ranges.stream()
          .map(range -> RecordStarts.Survey.read(requireNonNull(output.nextChunk())))
          .toList();
    }
  }
}
