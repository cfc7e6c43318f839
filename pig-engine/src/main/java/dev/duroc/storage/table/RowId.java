package dev.duroc.storage.table;

/**
 * The address of a row of a managed table, as one number: that of its part, and then the offset at
 * which its record starts. It holds until the part is rewritten, and sorts in the table's order.
 */
public final class RowId {
  private static final int OFFSET_BITS = 40;

  private RowId() {}

  /** The id of offset 0 in a part. Add an offset to it. */
  public static long startOf(String partName) {
    return Math.multiplyExact(TableFolder.partNumber(partName), 1L << OFFSET_BITS);
  }

  static long part(long id) {
    return id >>> OFFSET_BITS;
  }

  static long offset(long id) {
    return id & ((1L << OFFSET_BITS) - 1);
  }
}
