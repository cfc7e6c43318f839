package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;

/**
 * What a GENERATE makes of one row: a {@code tuple} for each combination of the tuples of the bags
 * that it flattens. With no such bag that is exactly one.
 */
public record BoundGenerate(ImmutableList<Unnest> unnests, BoundExpression tuple) {
  /** Calls each tuple of a flattened bag {@code row}. A null bag gives one row, which is null. */
  public record Unnest(BoundExpression.Row row, BoundExpression bag) {}

  public static BoundGenerate of(BoundExpression tuple) {
    return new BoundGenerate(ImmutableList.of(), tuple);
  }
}
