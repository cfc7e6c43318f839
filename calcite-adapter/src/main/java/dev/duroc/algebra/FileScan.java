package dev.duroc.algebra;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of files, in order. Pig's LOAD and SQL's tables both lower to it.
 *
 * <p>A scan with no {@link #columns} has no schema. Its rows have one field: an open tuple of the
 * record's fields, however many there are.
 */
public final class FileScan extends AbstractRelNode {
  /**
   * The source of one field of the row type.
   *
   * @param position the index of the field in the record, counted from 0
   * @param span where the user declared the column
   */
  public record Column(int position, FieldParser parser, Span span) implements Serializable {
    /**
     * The position of a BIGINT that is no field, but says where a managed table stores the record.
     */
    public static final int ROW_ID = -1;

    /** The position of the path of the record's file. */
    public static final int FILE_NAME = -2;

    /** The position of a column that these files lack, and that is therefore null. */
    public static final int ABSENT = -3;

    /** The position of a column whose value is in the name of a folder. */
    public static final int PARTITION_KEY = -4;
  }

  /** The name of the column that gives a row's file. Only a query that names it has it. */
  public static final String FILE_NAME_COLUMN = "INPUT__FILE__NAME";

  private final FileLocation location;
  private final FileFormat format;
  private final ImmutableList<Column> columns;

  public FileScan(
      RelOptCluster cluster,
      FileLocation location,
      FileFormat format,
      RelDataType rowType,
      List<Column> columns) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    checkArgument(rowType.getFieldCount() == Math.max(1, columns.size()));
    this.location = location;
    this.format = format;
    this.rowType = rowType;
    this.columns = ImmutableList.copyOf(columns);
  }

  /** Returns this scan with the same row type, for files of another layout. */
  public FileScan readAs(FileFormat other, List<Column> positions) {
    return new FileScan(getCluster(), location, other, getRowType(), positions);
  }

  /** Returns this scan with one more column, which is not in the files. */
  public FileScan withVirtualColumn(String name, RelDataType type, Column column) {
    RelDataType wider =
        getCluster()
            .getTypeFactory()
            .builder()
            .addAll(getRowType().getFieldList())
            .add(name, type)
            .build();
    return new FileScan(
        getCluster(), location, format, wider, RelNodes.concat(columns, List.of(column)));
  }

  public FileLocation location() {
    return location;
  }

  public FileFormat format() {
    return format;
  }

  public ImmutableList<Column> columns() {
    return columns;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("files", location).item("format", format);
  }

  /** Leaves out the format, which is costly to hash and rarely tells two scans apart. */
  @Override
  public int deepHashCode() {
    return location.path().hashCode();
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return super.deepEquals(other)
        && other instanceof FileScan scan
        && columns.equals(scan.columns);
  }
}
