package dev.duroc.explain;

import dev.duroc.stage.ExecutionTrace;
import java.time.Duration;
import java.util.List;

/**
 * What EXPLAIN shows: the algebra of each step as it was written, and the stages that run.
 *
 * @param measured whether the stages were run, and so have their rows, times and spills
 */
public record Explanation(List<Algebra> algebra, List<Stage> stages, boolean measured) {
  /**
   * The operations of one step. One that a later step has {@code absorbed} has none.
   *
   * @param inputs the places in the list of the steps that it reads
   */
  record Algebra(
      SourceStep context, List<Integer> inputs, List<String> operations, boolean absorbed) {}

  /**
   * Operations that pass each row along without stopping.
   *
   * @param after the numbers, from 1, of the stages whose rows it reads
   * @param into where its rows go
   */
  record Stage(
      List<Line> lines,
      List<Integer> after,
      String into,
      Duration time,
      long spilledBytes,
      int runs) {}

  /** An operation of a stage, and the name of the step that it comes from, or none. */
  record Line(String step, String operation, long rows) {}

  /** Explains the last of some steps, whose plan gave {@code legs}. */
  public static Explanation of(
      List<SourceStep> steps, List<ExecutionTrace.Leg> legs, boolean measured) {
    Explainer explainer = new Explainer(steps);
    return new Explanation(explainer.algebra(), explainer.stages(legs), measured);
  }
}
