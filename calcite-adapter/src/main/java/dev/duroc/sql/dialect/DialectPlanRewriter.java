package dev.duroc.sql.dialect;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Rewrites the nodes that one query added to a plan. Those of its views have dialects of their own.
 */
public final class DialectPlanRewriter {
  /**
   * Is told of each node that replaces another, so that it can keep the node's place in the text.
   */
  public interface Origins {
    /**
     * Records a new node.
     *
     * @param isResult whether it gives the original's rows, and is not just a step towards them
     */
    void copy(RelNode original, RelNode replacement, boolean isResult);

    /** Records a new node, and those between it and the original's rewritten inputs. */
    default void copyAll(RelNode original, RelNode node, List<RelNode> inputs, boolean isResult) {
      if (!inputs.contains(node)) {
        copy(original, node, isResult);
        node.getInputs().forEach(input -> copyAll(original, input, inputs, false));
      }
    }
  }

  private final Predicate<Feature> features;
  private final Set<RelNode> relations;
  private final Origins origins;
  private final CollatedExpressions text;
  private final CollatedExpressions sortKeys;
  private final ColumnOrigins declared = new ColumnOrigins();
  private final Map<RelNode, RelNode> rewritten = new HashMap<>();

  /**
   * Creates the rewriter for one query.
   *
   * @param relations the plans of the tables, views and aliases that the query names
   */
  public DialectPlanRewriter(
      RexBuilder rex,
      Dialect dialect,
      Predicate<Feature> features,
      Set<RelNode> relations,
      Origins origins) {
    this.features = features;
    this.relations = relations;
    this.origins = origins;
    this.text =
        new CollatedExpressions(
            rex, dialect.collation(), features.test(Feature.COLLATIONS), this::apply);
    boolean sorts = features.test(Feature.COLLATED_SORTS);
    this.sortKeys =
        sorts == features.test(Feature.COLLATIONS)
            ? text
            : new CollatedExpressions(rex, dialect.collation(), sorts, this::apply);
  }

  public RelNode apply(RelNode node) {
    RelNode result = rewritten.get(node);
    if (result == null) {
      List<RelNode> inputs =
          relations.contains(node)
              ? List.of(node)
              : node.getInputs().stream().map(this::apply).toList();
      result = relations.contains(node) ? withoutEmptyStrings(node) : rewrite(node, inputs);
      text.declareColumns(result, declared.of(node));
      sortKeys.declareColumns(result, declared.of(node));
      if (!result.equals(node)) {
        origins.copyAll(node, result, inputs, true);
      }
      rewritten.put(node, result);
    }
    return result;
  }

  private RelNode rewrite(RelNode original, List<RelNode> inputs) {
    RelNode node =
        inputs.equals(original.getInputs())
            ? original
            : original.copy(original.getTraitSet(), inputs);
    RelNode collated =
        text.rewrite(
            node,
            original.getInputs().stream().flatMap(input -> declared.of(input).stream()).toList());
    if (collated instanceof SetOp) {
      text.declareColumns(collated, declared.of(original));
    }
    return RowNumRewriter.rewrite(
        new CollatedOperators(node instanceof Sort ? sortKeys : text).rewrite(collated));
  }

  private RelNode withoutEmptyStrings(RelNode table) {
    if (!features.test(Feature.EMPTY_FIELD_IS_NULL)) {
      return table;
    }
    RexBuilder rex = table.getCluster().getRexBuilder();
    List<RexNode> fields =
        Lists.transform(
            RelNodes.fields(table),
            field ->
                SqlTypeUtil.isCharacter(field.getType()) && field.getType().isNullable()
                    ? RelNodes.nullUnless(
                        rex.makeCall(SqlStdOperatorTable.NOT_EQUALS, field, rex.makeLiteral("")),
                        field,
                        rex)
                    : field);
    return fields.equals(RelNodes.fields(table))
        ? table
        : RelNodes.project(table, fields, table.getRowType());
  }
}
