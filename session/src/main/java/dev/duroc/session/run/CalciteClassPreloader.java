package dev.duroc.session.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.duroc.algebra.PlanFactories;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;

/**
 * Initialises the Calcite classes that every plan needs, which is the slowest part of startup. They
 * have circular dependencies, so two threads initialising them at once could deadlock.
 */
final class CalciteClassPreloader {
  private static final Supplier<RelOptCluster> FIRST_CLUSTER =
      Suppliers.memoize(PlanFactories::newCluster);

  private CalciteClassPreloader() {}

  /** Returns once the classes are initialised, by whichever thread. */
  static void load() {
    requireNonNull(FIRST_CLUSTER.get());
  }
}
