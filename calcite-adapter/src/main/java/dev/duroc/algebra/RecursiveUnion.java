package dev.duroc.algebra;

import dev.duroc.diagnostic.Span;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * WITH RECURSIVE. Returns the rows of the seed, and then repeatedly evaluates the step over the
 * {@link WorkingTable} until an iteration produces no rows. All three have the same row type.
 */
public final class RecursiveUnion extends BiRel {
  /**
   * The recursive reference in a step: the rows of the previous iteration or, with {@link
   * #allIterations}, of all iterations so far.
   */
  public static final class WorkingTable extends AbstractRelNode {
    private final Span nameSpan;
    private final boolean allIterations;

    /** Creates a reference to the recursive query whose name is declared at the given span. */
    public WorkingTable(
        RelOptCluster cluster, RelDataType rowType, Span nameSpan, boolean allIterations) {
      super(cluster, cluster.traitSetOf(Convention.NONE));
      this.rowType = rowType;
      this.nameSpan = nameSpan;
      this.allIterations = allIterations;
    }

    public Span nameSpan() {
      return nameSpan;
    }

    public boolean allIterations() {
      return allIterations;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
      return super.explainTerms(writer)
          .item("of", nameSpan.text())
          .item("at", nameSpan.start())
          .itemIf("ever", allIterations, allIterations);
    }
  }

  private final Span nameSpan;
  private final boolean distinct;

  /**
   * Creates a recursive union.
   *
   * @param nameSpan where the recursive query's name is declared
   * @param distinct whether duplicates of earlier rows are removed, as for UNION without ALL
   */
  public RecursiveUnion(RelNode seed, RelNode step, Span nameSpan, boolean distinct) {
    super(seed.getCluster(), seed.getCluster().traitSetOf(Convention.NONE), seed, step);
    this.nameSpan = nameSpan;
    this.distinct = distinct;
  }

  public RelNode seed() {
    return left;
  }

  public RelNode step() {
    return right;
  }

  public Span nameSpan() {
    return nameSpan;
  }

  public boolean distinct() {
    return distinct;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RecursiveUnion(inputs.get(0), inputs.get(1), nameSpan, distinct);
  }

  @Override
  protected RelDataType deriveRowType() {
    return left.getRowType();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("of", nameSpan.text())
        .itemIf("distinct", distinct, distinct);
  }
}
