package dev.duroc.algebra;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * Sorts rows into the order in which a single Pig reducer emits groups: ascending by the first
 * {@link #keyCount} fields, with nulls last and shorter strings before longer ones.
 *
 * <p>Scripts rely on that implicit order after GROUP and DISTINCT. Unlike an explicit sort, it is
 * omitted wherever no DUMP, STORE or LIMIT could reveal it.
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
