package dev.duroc.optimize;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/**
 * Cuts plans into trees at each node that has several readers, so that a file is read once. A long
 * chain is cut too, because rules take more than linear time over one tree, and one generated class
 * can hold only so many steps.
 */
final class Sharing {
  private static final int MAX_HEIGHT = 80;

  /** How many nodes lie on the longest path from each node down to a cut or a leaf. */
  private final IdentityHashMap<RelNode, Integer> heights = new IdentityHashMap<>();

  private final UnaryOperator<RelNode> finish;
  private final IdentityHashMap<RelNode, Integer> readers = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, SharedPlan> shared = new IdentityHashMap<>();

  private Sharing(UnaryOperator<RelNode> finish) {
    this.finish = finish;
  }

  /** Cuts {@code plans}, and passes each tree through {@code finish}. */
  static List<RelNode> cut(List<RelNode> plans, UnaryOperator<RelNode> finish) {
    Sharing sharing = new Sharing(finish);
    plans.forEach(sharing::countReaders);
    return plans.stream().map(plan -> finish.apply(sharing.cut(plan))).toList();
  }

  private void countReaders(RelNode node) {
    if (readers.merge(node, 1, Integer::sum) == 1) {
      node.getInputs().forEach(this::countReaders);
      int below =
          node.getInputs().stream()
              .mapToInt(input -> endsChain(input) ? 0 : heights.getOrDefault(input, 0))
              .max()
              .orElse(0);
      heights.put(node, 1 + below);
    }
  }

  /** A join stays with the filter above it, which may hold its condition. */
  private boolean endsChain(RelNode node) {
    return heights.getOrDefault(node, 0) >= MAX_HEIGHT && !(node instanceof Join);
  }

  private RelNode cut(RelNode node) {
    if (readers.getOrDefault(node, 1) == 1 && !endsChain(node)) {
      return withCutInputs(node);
    }
    SharedPlan plan = shared.get(node);
    if (plan == null) {
      plan = new SharedPlan(finish.apply(withCutInputs(node)));
      shared.put(node, plan);
    }
    return plan;
  }

  private RelNode withCutInputs(RelNode node) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      inputs.add(cut(input));
    }
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }
}
