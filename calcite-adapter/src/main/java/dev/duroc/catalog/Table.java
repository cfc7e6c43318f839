package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.diagnostic.Span;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.jspecify.annotations.Nullable;

/**
 * A table: its columns and keys, and the files that hold its rows.
 *
 * @param path the file, the directory of part files or a glob, relative to the data directory
 */
public record Table(
    String name,
    String path,
    boolean glob,
    FileFormat.TableFormat format,
    List<Column> columns,
    Keys keys,
    FileSample sample) {

  /**
   * A column of a table.
   *
   * @param position the index of its field in a record, counted from 0
   * @param span where {@code schema.sql} declares it, if it does
   */
  public record Column(String name, ColumnType type, boolean nullable, int position, Span span) {}

  /** The keys that {@code schema.sql} declares. Only the rows that Duroc writes are checked. */
  public record Keys(List<String> primary, List<List<String>> unique, List<ForeignKey> foreign) {
    public static final Keys NONE = new Keys(List.of(), List.of(), List.of());
  }

  /**
   * A reference from some columns to another table.
   *
   * @param referenced that table's columns, or empty for its primary key
   */
  public record ForeignKey(List<String> columns, String table, List<String> referenced) {}

  static Table of(
      TableFiles files,
      @Nullable TableDefinition definition,
      FileFormat.TableFormat format,
      List<Column> columns,
      FileSample sample) {
    return new Table(
        definition == null ? files.name() : definition.name(),
        files.path(),
        files.files().stream().anyMatch(file -> !file.name().startsWith(files.path())),
        format,
        List.copyOf(columns),
        definition == null ? Keys.NONE : definition.keys(),
        sample);
  }

  RelDataType rowType(RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    for (Column column : columns) {
      row.add(column.name(), column.type().toType(types)).nullable(column.nullable());
    }
    return row.build();
  }

  public FileScan scan(RelOptCluster cluster, FileLocation location) {
    return new FileScan(
        cluster,
        location,
        format,
        rowType(cluster.getTypeFactory()),
        columns.stream().map(c -> new FileScan.Column(c.position(), c.type(), c.span())).toList());
  }
}
