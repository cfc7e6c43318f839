package dev.duroc.algebra;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/**
 * Stands for a plan that has several readers, and is worked out once for all of them. To rules it
 * is a leaf, so none can move one reader's filter into it.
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
