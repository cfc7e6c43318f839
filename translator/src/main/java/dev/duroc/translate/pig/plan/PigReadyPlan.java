package dev.duroc.translate.pig.plan;

import dev.duroc.sql.PlannedQuery;
import dev.duroc.translate.pig.expression.Guards;
import org.apache.calcite.rel.RelNode;

/**
 * A plan that is ready to be written as Pig Latin. It has only scans, VALUES, filters, projections,
 * sorts, aggregates with one grouping set or those of a ROLLUP or CUBE, UNION ALL, {@link
 * PigWindow}, equi-joins, cross joins, and joins with a {@link ScalarRelation}.
 */
public record PigReadyPlan(
    RelNode plan, NodeComments comments, ColumnUsageAnalysis usages, PlanProperties properties) {
  /**
   * Runs the rewrite passes on a query whose result has the given usage.
   *
   * @param keepsSemiJoins whether IN and EXISTS must not become a JOIN, which adds columns
   */
  public static PigReadyPlan of(
      PlannedQuery query, ColumnUsage result, Guards guards, boolean keepsSemiJoins) {
    NodeComments comments = new NodeComments();
    PlanProperties properties = new PlanProperties(query.tables(), guards);
    RelNode plan = new CommentAssigner(query, comments).apply(query.plan());
    plan = new SubqueryRemovalPass(comments, properties, plan).apply(plan);
    plan = new SetOpAndWindowLoweringPass(comments, properties).apply(plan);
    plan =
        new JoinLoweringPass(
                comments,
                properties,
                new ColumnUsageAnalysis(plan, result, properties),
                keepsSemiJoins)
            .apply(plan);
    plan =
        new TopRankPass(comments, properties, new ColumnUsageAnalysis(plan, result, properties))
            .apply(plan);
    plan =
        new RowNumberToLimitPass(comments, new ColumnUsageAnalysis(plan, result, properties))
            .apply(plan);
    plan =
        new RepeatedCallPass(comments, new ColumnUsageAnalysis(plan, result, properties))
            .apply(plan);
    return new PigReadyPlan(
        plan, comments, new ColumnUsageAnalysis(plan, result, properties), properties);
  }
}
