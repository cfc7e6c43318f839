package dev.duroc.stage;

import dev.duroc.algebra.Pipe;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.format.TextWriter;
import dev.duroc.runtime.hash.PartitionedExchange;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Plans a {@link Pipe}: each task runs its command over a stretch of the input's text. */
final class Pipes {
  /** On a cluster, about what one of Pig's map tasks would take. Elsewhere a command gets all. */
  private static final long BYTES_PER_COMMAND = 128 << 20;

  private Pipes() {}

  static Flow plan(Pipe pipe, Demand demand, Planner planner) {
    Stages stages = planner.stages();
    PartitionedExchange text = stages.newPartitions(false);
    stages.run(
        planner.input(pipe, 0, demand),
        (block, row) -> {
          Expression line = block.code().newObject(TextWriter.class);
          block.call(line, "clear");
          Outputs.writeLine(row, pipe.getInput(), pipe.layout(), line, block);
          Stages.addInOrder(line, text, block);
        });
    Flow.Source output =
        Scans.source(
            pipe.output(),
            demand,
            (spec, code) ->
                Expressions.call(
                    ClassBuilder.TASK,
                    "scanOutput",
                    spec,
                    code.constant(Pipe.Command.class, pipe.command()),
                    Stages.records(text, code)));
    long bytes = stages.run().workers().areRemote() ? BYTES_PER_COMMAND : Long.MAX_VALUE;
    // The buffer lets what follows run on all threads.
    return stages.buffer(
        Flow.from(output, Stages.stretches(text, 0, bytes)).reading(text),
        Packing.of(pipe, demand));
  }
}
