package dev.duroc.optimize;

import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/**
 * Splits plans into trees at each node that has several consumers, so that a file is read only
 * once. Long chains are split too, because rules take superlinear time on one tree, and one
 * generated class can hold only a limited number of operators. In the step of a recursive query,
 * only the subplans that are the same in every iteration are extracted.
 */
final class CommonSubplanExtractor {
  private static final int MAX_HEIGHT = 80;

  /** The number of nodes on the longest path from each node down to a split point or a leaf. */
  private final IdentityHashMap<RelNode, Integer> heights = new IdentityHashMap<>();

  private final IdentityHashMap<RelNode, Set<Span>> recursions = new IdentityHashMap<>();
  private final UnaryOperator<RelNode> finish;
  private final IdentityHashMap<RelNode, Integer> consumerCounts = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, SharedPlan> shared = new IdentityHashMap<>();

  private CommonSubplanExtractor(UnaryOperator<RelNode> finish) {
    this.finish = finish;
  }

  /** Splits {@code plans} into trees, and passes each tree through {@code finish}. */
  static List<RelNode> extract(List<RelNode> plans, UnaryOperator<RelNode> finish) {
    CommonSubplanExtractor extractor = new CommonSubplanExtractor(finish);
    plans.forEach(extractor::countConsumers);
    return plans.stream().map(plan -> finish.apply(extractor.extract(plan, false))).toList();
  }

  private void countConsumers(RelNode node) {
    if (consumerCounts.merge(node, 1, Integer::sum) == 1) {
      node.getInputs().forEach(this::countConsumers);
      int below =
          node.getInputs().stream()
              .mapToInt(input -> endsChain(input) ? 0 : heights.getOrDefault(input, 0))
              .max()
              .orElse(0);
      heights.put(node, 1 + below);
    }
  }

  /**
   * Whether a chain is long enough to split at this node. A join stays with the filter above it,
   * which may hold its condition.
   */
  private boolean endsChain(RelNode node) {
    return heights.getOrDefault(node, 0) >= MAX_HEIGHT && !(node instanceof Join);
  }

  /** The recursive queries whose current iteration a node's rows depend on. */
  private Set<Span> recursionsReadBy(RelNode node) {
    Set<Span> queries = recursions.get(node);
    if (queries == null) {
      queries =
          new HashSet<>(
              node instanceof RecursiveUnion.WorkingTable workingTable
                  ? Set.of(workingTable.nameSpan())
                  : Set.of());
      for (RelNode input : node.getInputs()) {
        queries.addAll(recursionsReadBy(input));
      }
      if (node instanceof RecursiveUnion union) {
        queries.remove(union.nameSpan());
      }
      recursions.put(node, queries);
    }
    return queries;
  }

  private RelNode extract(RelNode node, boolean readEachIteration) {
    boolean readOnce =
        consumerCounts.getOrDefault(node, 1) == 1 && !endsChain(node) && !readEachIteration;
    if (readOnce || !recursionsReadBy(node).isEmpty()) {
      return withExtractedInputs(node);
    }
    SharedPlan plan = shared.get(node);
    if (plan == null) {
      plan = new SharedPlan(finish.apply(withExtractedInputs(node)));
      shared.put(node, plan);
    }
    return plan;
  }

  private RelNode withExtractedInputs(RelNode node) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      inputs.add(extract(input, !recursionsReadBy(node).isEmpty()));
    }
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }
}
