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
 * WITH RECURSIVE. Its rows are those of the seed, and then those that the step makes of the {@link
 * Latest} ones, round after round until a round gives none. All three have one row type.
 */
public final class RecursiveUnion extends BiRel {
  /** In a step, the rows of the round before, or with {@link #ever} those of all rounds so far. */
  public static final class Latest extends AbstractRelNode {
    private final Span query;
    private final boolean ever;

    /** The rows of the recursion whose name is declared at {@code query}. */
    public Latest(RelOptCluster cluster, RelDataType rowType, Span query, boolean ever) {
      super(cluster, cluster.traitSetOf(Convention.NONE));
      this.rowType = rowType;
      this.query = query;
      this.ever = ever;
    }

    public Span query() {
      return query;
    }

    public boolean ever() {
      return ever;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
      return super.explainTerms(writer)
          .item("of", query.text())
          .item("at", query.start())
          .itemIf("ever", ever, ever);
    }
  }

  private final Span query;
  private final boolean distinct;

  /**
   * A recursion.
   *
   * @param query where its name is declared
   * @param distinct whether rows that have been seen are left out, as under UNION without ALL
   */
  public RecursiveUnion(RelNode seed, RelNode step, Span query, boolean distinct) {
    super(seed.getCluster(), seed.getCluster().traitSetOf(Convention.NONE), seed, step);
    this.query = query;
    this.distinct = distinct;
  }

  public RelNode seed() {
    return left;
  }

  public RelNode step() {
    return right;
  }

  public Span query() {
    return query;
  }

  public boolean distinct() {
    return distinct;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RecursiveUnion(inputs.get(0), inputs.get(1), query, distinct);
  }

  @Override
  protected RelDataType deriveRowType() {
    return left.getRowType();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("of", query.text())
        .itemIf("distinct", distinct, distinct);
  }
}
