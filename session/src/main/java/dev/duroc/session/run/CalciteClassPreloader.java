package dev.duroc.session.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.duroc.algebra.PlanFactories;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;

/**
 * Initialises the classes that every plan needs, which is the slowest part of starting. They refer
 * to each other in circles, so two threads that did it at once could deadlock.
 */
final class CalciteClassPreloader {
  private static final Supplier<RelOptCluster> FIRST_CLUSTER =
      Suppliers.memoize(PlanFactories::newCluster);

  private CalciteClassPreloader() {}

  /** Returns once they are ready, whichever thread readies them. */
  static void load() {
    requireNonNull(FIRST_CLUSTER.get());
  }
}
