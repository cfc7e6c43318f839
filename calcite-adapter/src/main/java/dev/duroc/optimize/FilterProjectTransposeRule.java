package dev.duroc.optimize;

import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/**
 * Pushes the predicates that read only pass-through fields below a projection.
 *
 * <pre>{@code
 * Filter(a > 1 AND r > 0.5)         Filter(r > 0.5)
 *   Project(a, r=RANDOM())     =>     Project(a, r=RANDOM())
 *                                       Filter(a > 1)
 * }</pre>
 *
 * Unlike Calcite's rule, it never duplicates an expression, which could be expensive or
 * non-deterministic.
 */
final class FilterProjectTransposeRule extends FilterTransposeRule<Project> {
  FilterProjectTransposeRule() {
    super(Project.class, project -> !project.containsOver());
  }

  @Override
  int inputFieldOf(Project project, int field) {
    return project.getProjects().get(field) instanceof RexInputRef copied
        ? copied.getIndex()
        : COMPUTED;
  }
}
