package dev.duroc.translate.pig.plan;

import dev.duroc.sql.Query;
import org.apache.calcite.rel.RelNode;

/**
 * A plan that is ready to be written as Pig Latin. It has only scans, VALUES, filters, projections,
 * sorts, aggregates with one set of keys, UNION ALL, {@link Windowing}, and joins that are on
 * equalities, on nothing, or with a {@link Scalar}.
 */
public record Outline(RelNode plan, Captions captions, Demands demands, Facts facts) {
  /** The outline of a query, of whose result this much is needed. */
  public static Outline of(Query query, Demand result) {
    Captions captions = new Captions();
    Facts facts = new Facts(query.tables());
    RelNode plan = new Captioning(query, captions).apply(query.plan());
    plan = new Unnesting(captions, facts).apply(plan);
    plan = new Reducing(captions, facts).apply(plan);
    plan = new JoinPlanning(captions, facts, new Demands(plan, result, facts)).apply(plan);
    plan = new TopRows(captions, new Demands(plan, result, facts)).apply(plan);
    return new Outline(plan, captions, new Demands(plan, result, facts), facts);
  }
}
