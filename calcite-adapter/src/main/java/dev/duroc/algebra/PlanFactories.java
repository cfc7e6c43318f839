package dev.duroc.algebra;

import com.google.common.collect.ImmutableSet;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/** Creates the Calcite clusters and builders with which plans are built. */
public final class PlanFactories {
  /**
   * A factory for builders that do not simplify plans. Calcite's default builder merges
   * projections, which would turn {@code r - r} into {@code RANDOM() - RANDOM()}; the engine fuses
   * them anyway.
   */
  public static final RelBuilderFactory BUILDERS =
      RelBuilder.proto(
          RelBuilder.Config.DEFAULT
              .withBloat(-1)
              .withSimplify(false)
              .withPruneInputOfAggregate(false)
              .withAggregateUnique(true),
          (RelFactories.FilterFactory) PlanFactories::filter);

  private PlanFactories() {}

  /**
   * Creates a filter, removing any nullability cast from the condition. Calcite's rules may move
   * such a condition into a filter, which would reject it.
   */
  static RelNode filter(RelNode input, RexNode condition, Set<CorrelationId> variables) {
    return LogicalFilter.create(
        input,
        RexUtil.removeNullabilityCast(input.getCluster().getTypeFactory(), condition),
        ImmutableSet.copyOf(variables));
  }

  /** Creates a cluster for the plans of one session. It is not thread-safe. */
  public static RelOptCluster newCluster() {
    RelOptCluster cluster =
        RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new DurocRexBuilder());
    cluster.setMetadataQuerySupplier(Metadata::new);
    return cluster;
  }

  private static final class Metadata extends RelMetadataQuery {
    Metadata() {
      super(LazyMetadataHandlers.INSTANCE);
    }

    /**
     * Calcite's implementation assumes that conditions are simplified, and fails on {@code x =
     * NULL}.
     */
    @Override
    public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
      return RelOptPredicateList.EMPTY;
    }
  }

  public static RelBuilder newBuilder(RelOptCluster cluster) {
    return BUILDERS.create(cluster, null);
  }
}
