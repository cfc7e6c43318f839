package dev.duroc.translate.pig;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** A scan of a Pig alias that an earlier section of the script has defined. */
final class AliasScan extends AbstractRelNode {
  private final Section section;

  AliasScan(RelOptCluster cluster, RelDataType rowType, Section section) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.rowType = rowType;
    this.section = section;
  }

  Section section() {
    return section;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("section", section);
  }
}
