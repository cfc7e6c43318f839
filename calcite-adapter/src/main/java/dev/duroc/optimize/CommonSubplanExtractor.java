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
 * Cuts plans into trees at each node that has several readers, so that a file is read once. A long
 * chain is cut too, because rules take more than linear time over one tree, and one generated class
 * can hold only so many steps. In a recursion's step, what is the same in each round is cut out,
 * and nothing else is.
 */
final class CommonSubplanExtractor {
  private static final int MAX_HEIGHT = 80;

  /** How many nodes lie on the longest path from each node down to a cut or a leaf. */
  private final IdentityHashMap<RelNode, Integer> heights = new IdentityHashMap<>();

  private final IdentityHashMap<RelNode, Set<Span>> rounds = new IdentityHashMap<>();
  private final UnaryOperator<RelNode> finish;
  private final IdentityHashMap<RelNode, Integer> readers = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, SharedPlan> shared = new IdentityHashMap<>();

  private CommonSubplanExtractor(UnaryOperator<RelNode> finish) {
    this.finish = finish;
  }

  /** Cuts {@code plans}, and passes each tree through {@code finish}. */
  static List<RelNode> cut(List<RelNode> plans, UnaryOperator<RelNode> finish) {
    CommonSubplanExtractor commonSubplanExtractor = new CommonSubplanExtractor(finish);
    plans.forEach(commonSubplanExtractor::countReaders);
    return plans.stream()
        .map(plan -> finish.apply(commonSubplanExtractor.cut(plan, false)))
        .toList();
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

  /** The recursions whose rounds a node's rows change with. */
  private Set<Span> roundsOf(RelNode node) {
    Set<Span> queries = rounds.get(node);
    if (queries == null) {
      queries =
          new HashSet<>(
              node instanceof RecursiveUnion.Latest latest ? Set.of(latest.query()) : Set.of());
      for (RelNode input : node.getInputs()) {
        queries.addAll(roundsOf(input));
      }
      if (node instanceof RecursiveUnion union) {
        queries.remove(union.query());
      }
      rounds.put(node, queries);
    }
    return queries;
  }

  private RelNode cut(RelNode node, boolean readEachRound) {
    boolean readOnce = readers.getOrDefault(node, 1) == 1 && !endsChain(node) && !readEachRound;
    if (readOnce || !roundsOf(node).isEmpty()) {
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
      inputs.add(cut(input, !roundsOf(node).isEmpty()));
    }
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }
}
