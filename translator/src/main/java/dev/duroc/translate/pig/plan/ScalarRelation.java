package dev.duroc.translate.pig.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/**
 * At most one row, which Pig can read like a value. It is the right side of a LEFT JOIN ON TRUE.
 */
public final class ScalarRelation extends SingleRel {
  private final boolean mayVanish;

  /** With {@code mayVanish}, no row will do in place of the aggregates of nothing. */
  ScalarRelation(RelNode input, boolean mayVanish) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.mayVanish = mayVanish;
  }

  boolean mayVanish() {
    return mayVanish;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new ScalarRelation(sole(inputs), mayVanish);
  }
}
