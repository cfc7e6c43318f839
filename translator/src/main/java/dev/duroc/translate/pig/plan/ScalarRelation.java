package dev.duroc.translate.pig.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/**
 * A relation of at most one row, which Pig can read as a scalar. It is the right input of a LEFT
 * JOIN ON TRUE.
 */
public final class ScalarRelation extends SingleRel {
  private final boolean mayBeEmpty;

  /**
   * If {@code mayBeEmpty} is set, an aggregate of an empty input may return no row instead of one.
   */
  ScalarRelation(RelNode input, boolean mayBeEmpty) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.mayBeEmpty = mayBeEmpty;
  }

  boolean mayBeEmpty() {
    return mayBeEmpty;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new ScalarRelation(sole(inputs), mayBeEmpty);
  }
}
