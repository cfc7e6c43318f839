package dev.duroc.optimize;

import dev.duroc.algebra.GroupKeySort;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Sort;

/**
 * Pushes predicates below a sort that has no limit, or below the ordering of Pig's groups.
 *
 * <pre>{@code
 * Filter(a > 1)      =>   Sort(b)
 *   Sort(b)                 Filter(a > 1)
 * }</pre>
 */
final class FilterSortTransposeRule extends FilterTransposeRule<SingleRel> {
  FilterSortTransposeRule() {
    super(
        SingleRel.class,
        node ->
            node instanceof GroupKeySort
                || (node instanceof Sort sort && sort.fetch == null && sort.offset == null));
  }

  @Override
  int inputFieldOf(SingleRel sort, int field) {
    return field;
  }
}
