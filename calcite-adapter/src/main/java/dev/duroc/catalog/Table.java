package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Span;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.jspecify.annotations.Nullable;

/**
 * A table: its columns and keys, and the files that hold its rows.
 *
 * @param path the file, or the directory of part files, relative to the data directory
 */
public record Table(
    String name,
    String path,
    FileFormat.Table format,
    List<Column> columns,
    Keys keys,
    Preview preview) {

  /**
   * How the table's first file starts.
   *
   * @param rows the fields of its first records, without any header
   * @param blankLines whether blank lines were seen, which are not rows
   */
  public record Preview(List<List<@Nullable String>> rows, boolean blankLines) {}

  /**
   * A column.
   *
   * @param position which field of a record holds it, counted from 0
   * @param span where {@code schema.sql} declares it, if it does
   */
  public record Column(String name, ColumnType type, boolean nullable, int position, Span span) {
    Column at(int newPosition) {
      return new Column(name, type, nullable, newPosition, span);
    }
  }

  /** The keys that {@code schema.sql} declares. Nothing checks that the rows obey them. */
  public record Keys(List<String> primary, List<List<String>> unique, List<ForeignKey> foreign) {
    static final Keys NONE = new Keys(List.of(), List.of(), List.of());
  }

  /**
   * A reference from some columns to another table.
   *
   * @param referenced that table's columns, or none for its primary key
   */
  public record ForeignKey(List<String> columns, String table, List<String> referenced) {}

  public RelDataType rowType(RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    for (Column column : columns) {
      row.add(column.name(), column.type().toType(types)).nullable(column.nullable());
    }
    return row.build();
  }

  FileScan scan(RelOptCluster cluster, Location location) {
    return new FileScan(
        cluster,
        location,
        format,
        rowType(cluster.getTypeFactory()),
        columns.stream().map(c -> new FileScan.Column(c.position(), c.type(), c.span())).toList());
  }
}
