package dev.duroc.stage;

import dev.duroc.algebra.Pipe;
import dev.duroc.runtime.RunContext;

/** Plans a {@link Pipe}: runs its command over all of its input, and buffers what comes out. */
final class Pipes {
  private Pipes() {}

  static Flow plan(Pipe pipe, Demand demand, Planner planner, Commands commands) {
    RunContext run = planner.stages().run();
    return commands.run(
        pipe.command(),
        target -> {
          try (Output input = planner.text(pipe.getInput(), pipe.layout())) {
            input.writeTo(part -> target);
          }
        },
        location -> {
          Flow rows =
              planner
                  .stages()
                  .buffer(planner.plan(pipe.outputAt(location), demand), Packing.of(pipe, demand));
          run.badValues().settle(run);
          return rows;
        });
  }
}
