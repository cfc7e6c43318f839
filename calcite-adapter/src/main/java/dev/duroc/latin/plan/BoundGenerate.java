package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;

/**
 * The output of a GENERATE for one input row: one {@code tuple} per combination of tuples from the
 * flattened bags, or exactly one if no bag is flattened.
 */
public record BoundGenerate(ImmutableList<Unnest> unnests, BoundExpression tuple) {
  /** Binds {@code row} to each tuple of a flattened bag. A null bag produces a single null row. */
  public record Unnest(BoundExpression.Row row, BoundExpression bag) {}

  public static BoundGenerate of(BoundExpression tuple) {
    return new BoundGenerate(ImmutableList.of(), tuple);
  }
}
