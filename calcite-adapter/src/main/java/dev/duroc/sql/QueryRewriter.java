package dev.duroc.sql;

import dev.duroc.sql.dialect.DialectPlanRewriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Rewrites the nodes that one query added to a plan, from the leaves up. */
abstract class QueryRewriter {
  private final Set<RelNode> relations;
  private final DialectPlanRewriter.Origins origins;
  private final Map<RelNode, RelNode> rewritten = new HashMap<>();

  /** {@code relations} are the plans of the tables, views and aliases that the query names. */
  QueryRewriter(Set<RelNode> relations, DialectPlanRewriter.Origins origins) {
    this.relations = relations;
    this.origins = origins;
  }

  /** Rewrites {@code node}, which is {@code original} over its rewritten inputs. */
  abstract RelNode rewrite(RelNode original, RelNode node);

  RelNode apply(RelNode original) {
    RelNode result = relations.contains(original) ? original : rewritten.get(original);
    if (result == null) {
      List<RelNode> inputs = original.getInputs().stream().map(this::apply).toList();
      result =
          rewrite(
              original,
              inputs.equals(original.getInputs())
                  ? original
                  : original.copy(original.getTraitSet(), inputs));
      if (!result.equals(original)) {
        origins.copyAll(original, result, inputs, true);
      }
      rewritten.put(original, result);
    }
    return result;
  }
}
