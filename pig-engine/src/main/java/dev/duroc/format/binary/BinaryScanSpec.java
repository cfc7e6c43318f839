package dev.duroc.format.binary;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.sqltype.DataType;
import java.io.Serializable;
import java.util.OptionalInt;

/** The columns that a scan reads from each file. */
public record BinaryScanSpec(
    BinaryFormat format, boolean logicalTypes, ImmutableList<Column> columns)
    implements Serializable {
  /**
   * A column of the table.
   *
   * @param position its place among the columns that the table's files have
   * @param padded whether trailing spaces are no part of its values
   */
  public record Column(String name, int position, DataType type, boolean nullable, boolean padded)
      implements Serializable {
    /** Finds this column in a file: by name or, if Hive has only numbered them, by position. */
    public OptionalInt in(DataType schema) {
      OptionalInt named = schema.positionOf(name);
      return named.isEmpty()
              && position < schema.fields().size()
              && schema.names().get(position).equals("_col" + position)
          ? OptionalInt.of(position)
          : named;
    }
  }
}
