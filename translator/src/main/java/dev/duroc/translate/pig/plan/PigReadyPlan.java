package dev.duroc.translate.pig.plan;

import dev.duroc.sql.PlannedQuery;
import org.apache.calcite.rel.RelNode;

/**
 * A plan that is ready to be written as Pig Latin. It has only scans, VALUES, filters, projections,
 * sorts, aggregates with one set of keys, UNION ALL, {@link PigWindow}, and joins that are on
 * equalities, on nothing, or with a {@link ScalarRelation}.
 */
public record PigReadyPlan(
    RelNode plan,
    NodeComments comments,
    ColumnUsageAnalysis columnUsageAnalysis,
    PlanProperties properties) {
  /** The outline of a query, of whose result this much is needed. */
  public static PigReadyPlan of(PlannedQuery query, ColumnUsage result) {
    NodeComments comments = new NodeComments();
    PlanProperties properties = new PlanProperties(query.tables());
    RelNode plan = new CommentAssigner(query, comments).apply(query.plan());
    plan = new SubqueryRemovalPass(comments, properties).apply(plan);
    plan = new SetOpAndWindowLoweringPass(comments, properties).apply(plan);
    plan =
        new JoinLoweringPass(
                comments, properties, new ColumnUsageAnalysis(plan, result, properties))
            .apply(plan);
    plan =
        new RowNumberToLimitPass(comments, new ColumnUsageAnalysis(plan, result, properties))
            .apply(plan);
    return new PigReadyPlan(
        plan, comments, new ColumnUsageAnalysis(plan, result, properties), properties);
  }
}
