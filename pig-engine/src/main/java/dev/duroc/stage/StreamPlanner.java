package dev.duroc.stage;

import dev.duroc.algebra.PigStream;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.format.TextWriter;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.stage.pipeline.OutputSinks;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.stage.scan.TextScanPlanner;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Plans a {@link PigStream}: each task runs the command over a part of the input's text. */
final class StreamPlanner {
  /**
   * The input size per command on a cluster, about that of one of Pig's map tasks. Locally, one
   * command gets all the input.
   */
  private static final long BYTES_PER_COMMAND = 128 << 20;

  private StreamPlanner() {}

  static PipelineBuilder plan(
      PigStream stream, RequiredProperties required, PlanExecutor executor) {
    StageRunner stages = executor.stages();
    PartitionedExchange text = stages.newPartitions(false);
    stages.run(
        executor.input(stream, 0, required),
        (block, row) -> {
          Expression line = block.code().newObject(TextWriter.class);
          block.call(line, "clear");
          OutputSinks.writeLine(row, stream.getInput(), stream.inputFormat(), line, block);
          StageRunner.addInOrder(line, text, block);
        });
    PipelineBuilder.Source output =
        TextScanPlanner.source(
            stream.output(),
            required,
            (spec, code) ->
                Expressions.call(
                    ClassBuilder.TASK,
                    "scanOutput",
                    spec,
                    code.constant(PigStream.Command.class, stream.command()),
                    StageRunner.records(text, code)));
    long bytes = stages.run().workers().areRemote() ? BYTES_PER_COMMAND : Long.MAX_VALUE;
    // Buffering lets the downstream operators run on all threads.
    return stages.buffer(
        PipelineBuilder.from(output, StageRunner.splitSegments(text, 0, bytes)).reading(text),
        RowPacker.of(stream, required));
  }
}
