package dev.duroc.algebra;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * Puts rows in the order in which Pig's one reducer emits groups: ascending by the first {@link
 * #keyCount} fields, with null last and shorter text before longer.
 *
 * <p>Scripts rely on that order after GROUP and DISTINCT though nobody asked for it, so unlike a
 * sort it is left out wherever no DUMP, STORE or LIMIT could show it.
 */
public final class GroupKeySort extends SingleRel {
  private final int keyCount;

  public GroupKeySort(RelNode input, int keyCount) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.keyCount = keyCount;
  }

  public int keyCount() {
    return keyCount;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new GroupKeySort(sole(inputs), keyCount);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("keys", keyCount);
  }
}
