package dev.duroc.database.dml;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * What a statement has done.
 *
 * @param count the number of rows that it inserted, updated or deleted
 * @param returned the rows of its RETURNING, if it has one
 */
public record DmlResult(long count, @Nullable Rows returned) {
  public static final DmlResult NONE = of(0);

  /** Rows in memory. */
  public record Rows(
      List<String> names, List<RelDataType> types, List<@Nullable Object[]> values) {}

  public static DmlResult of(long count) {
    return new DmlResult(count, null);
  }
}
