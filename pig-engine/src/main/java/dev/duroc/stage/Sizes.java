package dev.duroc.stage;

import dev.duroc.algebra.FileScan;
import dev.duroc.optimize.SharedPlan;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Sort;

/**
 * Guesses how large a plan's result is from the sizes of its files, to choose a join's build side.
 */
final class Sizes {
  private static final double FILTER_KEEPS = 0.3;
  private static final double GROUPING_KEEPS = 0.1;

  private final Scans scans;
  private final Map<SharedPlan, Double> shared = new HashMap<>();

  Sizes(Scans scans) {
    this.scans = scans;
  }

  double bytes(RelNode node) {
    if (node instanceof FileScan scan) {
      return (double) scans.bytes(scan);
    } else if (node instanceof SharedPlan plan) {
      Double known = shared.get(plan);
      double bytes = known == null ? bytes(plan.plan()) : known;
      shared.put(plan, bytes);
      return bytes;
    }
    double input = node.getInputs().stream().mapToDouble(this::bytes).sum();
    if (node instanceof Filter) {
      return input * FILTER_KEEPS;
    } else if (node instanceof Aggregate aggregate) {
      return aggregate.getGroupCount() == 0 ? 0 : input * GROUPING_KEEPS;
    }
    return node instanceof Sort sort && sort.fetch != null ? 0 : input;
  }
}
