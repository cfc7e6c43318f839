package dev.duroc.optimize;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.optimize.subquery.LateralJoinRewriter;
import dev.duroc.optimize.subquery.SubqueryRemover;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Rewrites what the engine has no operator for: grouping sets, functions that give rows, subqueries
 * and LATERAL. These give an input more readers, so this comes before {@link
 * CommonSubplanExtractor}. A node with several readers is rewritten once.
 */
final class PlanNormalizer {
  private final IdentityHashMap<RelNode, RelNode> done = new IdentityHashMap<>();

  RelNode apply(RelNode written) {
    RelNode result = done.get(written);
    if (result == null) {
      List<RelNode> inputs = new ArrayList<>();
      for (RelNode input : written.getInputs()) {
        inputs.add(apply(input));
      }
      result =
          expand(
              inputs.equals(written.getInputs())
                  ? written
                  : written.copy(written.getTraitSet(), inputs));
      done.put(written, result);
      done.put(result, result);
    }
    return result;
  }

  private RelNode expand(RelNode node) {
    if (node instanceof Aggregate aggregate && GroupingSetsExpansion.areIn(aggregate)) {
      return GroupingSetsExpansion.expand(aggregate);
    } else if (node instanceof RecursiveUnion union && union.distinct()) {
      return withoutRepeats(union);
    } else if (node instanceof Correlate lateral) {
      return LateralJoinRewriter.join(lateral);
    } else if (node instanceof Project project && SetReturningFunctionRewriter.isIn(project)) {
      return apply(SetReturningFunctionRewriter.expand(project));
    }
    boolean hasSubquery = !RexTrees.find(node, part -> Subquery.of(part) != null).isEmpty();
    return hasSubquery ? SubqueryRemover.remove(node, this::apply) : node;
  }

  /**
   * Says UNION without ALL in the plans: each half is distinct, and the step skips what has been
   * seen.
   */
  private static RelNode withoutRepeats(RecursiveUnion union) {
    RelBuilder builder = PlanFactories.newBuilder(union.getCluster());
    RelNode seed = builder.push(union.seed()).distinct().build();
    builder.push(union.step()).distinct();
    builder.push(
        new RecursiveUnion.Latest(union.getCluster(), union.getRowType(), union.query(), true));
    List<RexNode> same =
        IntStream.range(0, RelNodes.width(seed))
            .mapToObj(
                i ->
                    builder.call(
                        SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                        builder.field(2, 0, i),
                        builder.field(2, 1, i)))
            .toList();
    return new RecursiveUnion(seed, builder.antiJoin(same).build(), union.query(), false);
  }
}
