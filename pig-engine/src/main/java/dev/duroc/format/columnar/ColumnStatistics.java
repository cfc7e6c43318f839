package dev.duroc.format.columnar;

import org.jspecify.annotations.Nullable;

/**
 * What a block's metadata says about one column.
 *
 * @param min a value that none is below, as {@link ColumnVector#get} gives it; null if not known
 * @param max likewise, a value that none is above
 */
public record ColumnStatistics(
    @Nullable Object min, @Nullable Object max, boolean mayHaveNulls, boolean mayHaveValues) {
  public static final ColumnStatistics UNKNOWN = new ColumnStatistics(null, null, true, true);
  public static final ColumnStatistics ONLY_NULLS = new ColumnStatistics(null, null, true, false);
}
