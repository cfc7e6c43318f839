package dev.duroc.cache;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FieldParser;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a scan reads from the cache, and how to load it.
 *
 * @param columns those that the scan needs; at least one, if only {@link Column#ROWS}
 * @param others the rest of the columns, if reading them at the same time costs little
 */
public record CachedScanSpec(
    CacheSource source, ImmutableList<Column> columns, ImmutableList<Column> others)
    implements Serializable {
  /**
   * A column of a scan.
   *
   * @param field its index in the scan's row type
   */
  public record Column(int field, ColumnEncoding encoding, Key key) implements Serializable {
    /** A column of nothing but zeros, for a scan that only counts rows. */
    public static final Column ROWS =
        new Column(-1, ColumnEncoding.LONGS, new Key(-1, null, "", ImmutableList.of()));
  }

  /**
   * All that a column's values depend on, apart from the file and its format.
   *
   * @param type the SQL type in full, which says whether it may be null
   * @param zones the time zones in which its values are read
   */
  public record Key(
      int position, @Nullable FieldParser parser, String type, ImmutableList<Serializable> zones)
      implements Serializable {}
}
