package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.required.RequiredProperties;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * Materialises each {@link SharedPlan} once, with everything that any of its consumers requires.
 */
final class SharedPlanMaterializer {
  private final Map<SharedPlan, RequiredProperties> requirements = new HashMap<>();
  private final Map<SharedPlan, PipelineBuilder> results = new HashMap<>();
  private final Map<SharedPlan, DurocException> failures = new HashMap<>();

  SharedPlanMaterializer(List<RelNode> roots) {
    Set<SharedPlan> inputsFirst = new LinkedHashSet<>();
    roots.forEach(root -> collect(root, inputsFirst));
    roots.forEach(root -> propagate(root, RequiredProperties.EVERYTHING));
    for (SharedPlan shared : ImmutableList.copyOf(inputsFirst).reverse()) {
      propagate(shared.plan(), requireNonNull(requirements.get(shared)));
    }
  }

  private static void collect(RelNode node, Set<SharedPlan> found) {
    if (node instanceof SharedPlan shared && !found.contains(shared)) {
      collect(shared.plan(), found);
      found.add(shared);
    }
    node.getInputs().forEach(input -> collect(input, found));
  }

  private void propagate(RelNode node, RequiredProperties required) {
    if (node instanceof SharedPlan shared) {
      requirements.merge(shared, required, RequiredProperties::union);
    }
    for (int i = 0; i < node.getInputs().size(); i++) {
      propagate(node.getInput(i), required.onInput(node, i));
    }
  }

  /** Returns the rows of a shared plan. If the plan fails, every consumer gets the same error. */
  PipelineBuilder read(SharedPlan shared, PlanExecutor executor) {
    DurocException failure = failures.get(shared);
    if (failure != null) {
      throw failure;
    }
    PipelineBuilder rows = results.get(shared);
    if (rows == null) {
      RequiredProperties required = requireNonNull(requirements.get(shared));
      try {
        PipelineBuilder pipeline = executor.plan(shared.plan(), required.exhaustively());
        rows = executor.stages().buffer(pipeline, RowPacker.of(shared, required)).retainingInputs();
      } catch (DurocException e) {
        failures.put(shared, e);
        throw e;
      }
      results.put(shared, rows);
    }
    return rows;
  }
}
