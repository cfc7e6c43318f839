package dev.duroc.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.diagnostic.DurocException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Works each {@link SharedPlan} out once, with all that any of its readers will want. */
final class SharedPlans {
  private final Map<SharedPlan, Demand> demands = new HashMap<>();
  private final Map<SharedPlan, Flow> results = new HashMap<>();
  private final Map<SharedPlan, DurocException> failures = new HashMap<>();

  SharedPlans(List<RelNode> roots) {
    Set<SharedPlan> inputsFirst = new LinkedHashSet<>();
    roots.forEach(root -> collect(root, inputsFirst));
    roots.forEach(root -> passDown(root, Demand.EVERYTHING));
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

  private void passDown(RelNode node, Demand demand) {
    if (node instanceof SharedPlan shared) {
      demands.merge(shared, demand, Demand::and);
    }
    for (int i = 0; i < node.getInputs().size(); i++) {
      passDown(node.getInput(i), demand.onInput(node, i));
    }
  }

  /** The rows of a shared plan. If it fails, it fails in the same way for every reader. */
  Flow read(SharedPlan shared, Planner planner) {
    DurocException failure = failures.get(shared);
    if (failure != null) {
      throw failure;
    }
    Flow rows = results.get(shared);
    if (rows == null) {
      Demand demand = requireNonNull(demands.get(shared));
      try {
        Flow flow = planner.plan(shared.plan(), demand);
        rows = planner.stages().buffer(flow, Packing.of(shared, demand)).keepingItsInputs();
      } catch (DurocException e) {
        failures.put(shared, e);
        throw e;
      }
      results.put(shared, rows);
    }
    return rows;
  }
}
