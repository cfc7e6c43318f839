package dev.duroc.algebra;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/**
 * A reference to a plan that has several consumers and is evaluated once for all of them. Rules see
 * it as a leaf, so none can push one consumer's filter into it.
 */
public final class SharedPlan extends AbstractRelNode {
  private final RelNode plan;

  public SharedPlan(RelNode plan) {
    super(plan.getCluster(), plan.getCluster().traitSetOf(Convention.NONE));
    this.plan = plan;
    this.rowType = plan.getRowType();
  }

  public RelNode plan() {
    return plan;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("plan", plan.getId());
  }
}
