package dev.duroc.optimize;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** Cuts plans into trees at each node that has several readers, so that a file is read once. */
final class Sharing {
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
    }
  }

  private RelNode cut(RelNode node) {
    if (readers.getOrDefault(node, 1) == 1) {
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
