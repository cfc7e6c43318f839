package dev.duroc.optimize;

import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.optimize.subquery.LateralJoinRewriter;
import dev.duroc.optimize.subquery.SubqueryRemover;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;

/**
 * Rewrites the constructs that the engine has no operator for: grouping sets, set-returning
 * functions, subqueries and LATERAL. These rewrites add consumers to an input, so they run before
 * {@link CommonSubplanExtractor}. A node with several consumers is rewritten once.
 */
final class PlanNormalizer {
  private final IdentityHashMap<RelNode, RelNode> rewritten = new IdentityHashMap<>();

  RelNode apply(RelNode original) {
    RelNode result = rewritten.get(original);
    if (result == null) {
      Cancellation.check();
      RelNode node =
          original instanceof Filter filter
              ? LateralJoinRewriter.filterLeftFirst(filter)
              : original;
      List<RelNode> inputs = new ArrayList<>();
      for (RelNode input : node.getInputs()) {
        inputs.add(apply(input));
      }
      result =
          expand(inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs));
      rewritten.put(original, result);
      rewritten.put(result, result);
    }
    return result;
  }

  private RelNode expand(RelNode node) {
    if (node instanceof Aggregate aggregate && GroupingSetsExpansion.appliesTo(aggregate)) {
      return GroupingSetsExpansion.expand(aggregate);
    } else if (node instanceof Correlate lateral) {
      return LateralJoinRewriter.join(lateral);
    } else if (node instanceof Project project && SetReturningFunctionRewriter.appliesTo(project)) {
      return apply(SetReturningFunctionRewriter.expand(project));
    }
    boolean hasSubquery = !RexTrees.find(node, part -> Subquery.of(part) != null).isEmpty();
    return hasSubquery ? SubqueryRemover.remove(node, this::apply) : node;
  }
}
