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

/** Works each {@link SharedPlan} out once, with all that any of its readers will want. */
final class SharedPlanMaterializer {
  private final Map<SharedPlan, RequiredProperties> demands = new HashMap<>();
  private final Map<SharedPlan, PipelineBuilder> results = new HashMap<>();
  private final Map<SharedPlan, DurocException> failures = new HashMap<>();

  SharedPlanMaterializer(List<RelNode> roots) {
    Set<SharedPlan> inputsFirst = new LinkedHashSet<>();
    roots.forEach(root -> collect(root, inputsFirst));
    roots.forEach(root -> passDown(root, RequiredProperties.EVERYTHING));
    for (SharedPlan shared : ImmutableList.copyOf(inputsFirst).reverse()) {
      passDown(shared.plan(), requireNonNull(demands.get(shared)));
    }
  }

  private static void collect(RelNode node, Set<SharedPlan> found) {
    if (node instanceof SharedPlan shared && !found.contains(shared)) {
      collect(shared.plan(), found);
      found.add(shared);
    }
    node.getInputs().forEach(input -> collect(input, found));
  }

  private void passDown(RelNode node, RequiredProperties required) {
    if (node instanceof SharedPlan shared) {
      demands.merge(shared, required, RequiredProperties::and);
    }
    for (int i = 0; i < node.getInputs().size(); i++) {
      passDown(node.getInput(i), required.onInput(node, i));
    }
  }

  /** The rows of a shared plan. If it fails, it fails in the same way for every reader. */
  PipelineBuilder read(SharedPlan shared, PlanExecutor executor) {
    DurocException failure = failures.get(shared);
    if (failure != null) {
      throw failure;
    }
    PipelineBuilder rows = results.get(shared);
    if (rows == null) {
      RequiredProperties required = requireNonNull(demands.get(shared));
      try {
        PipelineBuilder pipeline = executor.plan(shared.plan(), required);
        rows =
            executor.stages().buffer(pipeline, RowPacker.of(shared, required)).keepingItsInputs();
      } catch (DurocException e) {
        failures.put(shared, e);
        throw e;
      }
      results.put(shared, rows);
    }
    return rows;
  }
}
