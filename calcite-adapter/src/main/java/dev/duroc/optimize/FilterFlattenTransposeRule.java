package dev.duroc.optimize;

import dev.duroc.algebra.Flatten;

/**
 * Pushes the predicates that do not read the flattened field below a {@link Flatten}.
 *
 * <pre>{@code
 * Filter(id = 5 AND x > 0)         Filter(x > 0)
 *   Flatten(x)               =>      Flatten(x)
 *                                      Filter(id = 5)
 * }</pre>
 */
final class FilterFlattenTransposeRule extends FilterTransposeRule<Flatten> {
  FilterFlattenTransposeRule() {
    super(Flatten.class, flatten -> true);
  }

  @Override
  int inputFieldOf(Flatten flatten, int field) {
    return field == flatten.field() ? COMPUTED : field;
  }
}
