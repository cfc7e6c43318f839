package dev.duroc.cache;

import dev.duroc.algebra.PhysicalType;

/** How a {@link ColumnChunk} holds the values of a type. */
public enum ColumnEncoding {
  /** Booleans, integers, dates and times. */
  LONGS,
  DOUBLES,
  /**
   * The digits and the scale of each. A column with more digits than a long holds is not cached.
   */
  DECIMALS,
  /** UTF-8, in a dictionary while values repeat. */
  TEXT,
  /** Any other value, as {@link dev.duroc.row.RowWriter} packs it, and then held as text is. */
  PACKED;

  public static ColumnEncoding of(PhysicalType type) {
    return switch (type) {
      case BOOLEAN, INT, LONG -> LONGS;
      case FLOAT, DOUBLE -> DOUBLES;
      case DECIMAL, BIG_DECIMAL -> DECIMALS;
      case TEXT -> TEXT;
      default -> PACKED;
    };
  }
}
