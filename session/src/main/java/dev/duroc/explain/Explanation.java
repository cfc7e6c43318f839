package dev.duroc.explain;

import dev.duroc.stage.ExecutionTrace;
import java.time.Duration;
import java.util.List;

/**
 * The output of EXPLAIN: the algebra of each step as it was written, and the stages that run.
 *
 * @param measured whether the stages were run, and so have row counts, times and spill sizes
 */
public record Explanation(List<Algebra> algebra, List<Stage> stages, boolean measured) {
  /**
   * The operations of one step. A step that is {@code absorbed} into a later step has none.
   *
   * @param inputs the indexes of the steps that this step reads
   */
  record Algebra(
      SourceStep source, List<Integer> inputs, List<String> operations, boolean absorbed) {}

  /**
   * A pipeline: operations that stream rows without blocking.
   *
   * @param after the numbers, from 1, of the stages whose output this stage reads
   * @param into where the stage's output goes
   */
  record Stage(
      List<Line> lines,
      List<Integer> after,
      String into,
      Duration time,
      long spilledBytes,
      int runs) {}

  /** An operation in a stage, with the name of the step that it comes from, which may be empty. */
  record Line(String step, String operation, long rows) {}

  /** Explains the last of the given steps, from the stages that were traced for its plan. */
  public static Explanation of(
      List<SourceStep> steps, List<ExecutionTrace.StageTrace> traces, boolean measured) {
    Explainer explainer = new Explainer(steps);
    return new Explanation(explainer.algebra(), explainer.stages(traces), measured);
  }
}
