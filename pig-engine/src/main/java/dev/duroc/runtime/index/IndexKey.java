package dev.duroc.runtime.index;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import dev.duroc.row.Slice;
import dev.duroc.row.SortKeyEncoder;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.sort.ExternalSorter;

/**
 * The position of a row in a {@link RangeTree}, or the corner of the range that a probe row asks
 * for. It has one normalised sort key for each dimension, and a row is in the range if none of its
 * keys is above the probe's. A lower bound is therefore written in descending order, and an
 * equality takes two dimensions.
 *
 * <p>Each key follows a header, which is twice its length, plus one if the bound is strict.
 *
 * <p>A key that could not be evaluated has no dimensions, and so excludes nothing. The join's
 * condition then raises the error, unless an earlier part of it guards against that.
 */
public final class IndexKey extends ByteArrayBuilder {
  static final int HEADER_BYTES = Integer.BYTES;

  private final ByteArrayBuilder sortKey = new ByteArrayBuilder();
  private final ByteArrayBuilder entry = new ByteArrayBuilder();
  private int header;
  private boolean canMatch;

  /** Starts the key of a row, which matches nothing until {@link #finish} is called. */
  public void start() {
    clear();
    canMatch = false;
  }

  public void startDimension() {
    header = extend(HEADER_BYTES);
  }

  public void endDimension(boolean strict) {
    ByteArrays.putInt(bytes(), header, 2 * (size() - header - HEADER_BYTES) + (strict ? 1 : 0));
  }

  /** Repeats the first dimension in descending order, which makes it an equality. */
  public void mirrorFirstDimension() {
    startDimension();
    put(bytes(), HEADER_BYTES, lengthAt(bytes(), 0));
    SortKeyEncoder.reverse(this, header + HEADER_BYTES);
    endDimension(false);
  }

  public void finish() {
    canMatch = true;
  }

  public void setUnknown() {
    clear();
    canMatch = true;
  }

  boolean canMatch() {
    return canMatch;
  }

  /** Adds a row with this key to the records from which {@link RangeTree#allOf} builds trees. */
  public void addTo(ExternalSorter sorter, int branch, Slice row) {
    if (!canMatch) {
      return;
    }
    sortKey.clear();
    sortKey.putByte(branch);
    sortKey.putByte(size() == 0 ? 0 : 1);
    for (int at = 0; at < size(); at = after(bytes(), at)) {
      sortKey.put(bytes(), at + HEADER_BYTES, lengthAt(bytes(), at));
    }
    entry.clear();
    RecordCursor.append(entry, slice(), row);
    sorter.add(sortKey.slice(), entry.slice());
  }

  /**
   * Returns the first dimension in which the key in {@code [from, to)} is outside this key's range,
   * or -1 if it is inside.
   */
  int firstDimensionOutside(byte[] other, int from, int to) {
    byte[] own = bytes();
    for (int dimension = 0, at = 0; at < size() && from < to; dimension++) {
      int order = compare(other, from, own, at);
      if (order > 0 || (order == 0 && (own[at] & 1) == 1)) {
        return dimension;
      }
      at = after(own, at);
      from = after(other, from);
    }
    return -1;
  }

  /** Compares the keys that follow two headers. */
  static int compare(byte[] left, int leftHeader, byte[] right, int rightHeader) {
    return ByteArrays.compare(
        left,
        leftHeader + HEADER_BYTES,
        lengthAt(left, leftHeader),
        right,
        rightHeader + HEADER_BYTES,
        lengthAt(right, rightHeader));
  }

  /** The offset of the next header. */
  static int after(byte[] bytes, int header) {
    return header + HEADER_BYTES + lengthAt(bytes, header);
  }

  private static int lengthAt(byte[] bytes, int header) {
    return ByteArrays.getInt(bytes, header) >>> 1;
  }
}
