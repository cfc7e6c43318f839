package dev.duroc.optimize;

import dev.duroc.algebra.RexTrees;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexOver;

/**
 * Pushes below window functions the predicates that read only keys by which all of them partition.
 * Such a predicate keeps or drops whole partitions.
 *
 * <pre>{@code
 * Filter(k = 1 AND n = 1)                            Filter(n = 1)
 *   Project(k, n=RANK() OVER (PARTITION BY k))  =>     Project(k, n=RANK() OVER (PARTITION BY k))
 *                                                        Filter(k = 1)
 * }</pre>
 */
final class FilterWindowTransposeRule extends FilterTransposeRule<Project> {
  FilterWindowTransposeRule() {
    super(Project.class, Project::containsOver);
  }

  @Override
  int inputFieldOf(Project project, int field) {
    return project.getProjects().get(field) instanceof RexInputRef copied
            && hasOneFormPerKey(copied.getType())
            && RexTrees.find(project, RexOver.class::isInstance).stream()
                .allMatch(over -> ((RexOver) over).getWindow().partitionKeys.contains(copied))
        ? copied.getIndex()
        : COMPUTED;
  }
}
