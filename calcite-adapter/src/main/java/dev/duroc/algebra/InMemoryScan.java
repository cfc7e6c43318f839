package dev.duroc.algebra;

import dev.duroc.value.Tuple;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A scan of rows that are already in memory. The supplier is called each time that the plan runs.
 */
public final class InMemoryScan extends AbstractRelNode {
  private final Supplier<List<Tuple>> rows;

  /**
   * Creates a scan with the row type of {@code like}. Field values must be represented as {@link
   * PhysicalType} specifies.
   */
  public InMemoryScan(RelNode like, Supplier<List<Tuple>> rows) {
    super(like.getCluster(), like.getCluster().traitSetOf(Convention.NONE));
    this.rowType = like.getRowType();
    this.rows = rows;
  }

  public static InMemoryScan of(RelOptCluster cluster, RelDataType rowType, List<Tuple> rows) {
    return new InMemoryScan(LogicalValues.createEmpty(cluster, rowType), () -> rows);
  }

  public List<Tuple> rows() {
    return rows.get();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("id", getId());
  }
}
