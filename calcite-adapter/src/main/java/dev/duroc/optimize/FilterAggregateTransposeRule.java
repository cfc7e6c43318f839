package dev.duroc.optimize;

import org.apache.calcite.rel.core.Aggregate;

/**
 * Pushes the predicates that read only group keys below an aggregate, so that its arguments are not
 * evaluated for the groups that are excluded.
 *
 * <pre>{@code
 * Filter(k = 'n' AND total > 0)         Filter(total > 0)
 *   Aggregate(k, total=SUM(v))    =>      Aggregate(k, total=SUM(v))
 *                                           Filter(k = 'n')
 * }</pre>
 */
final class FilterAggregateTransposeRule extends FilterTransposeRule<Aggregate> {
  FilterAggregateTransposeRule() {
    super(
        Aggregate.class,
        aggregate -> aggregate.getGroupCount() > 0 && Aggregate.isSimple(aggregate));
  }

  @Override
  int inputFieldOf(Aggregate aggregate, int field) {
    return field < aggregate.getGroupCount() ? aggregate.getGroupSet().nth(field) : COMPUTED;
  }
}
