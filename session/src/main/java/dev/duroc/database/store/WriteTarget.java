package dev.duroc.database.store;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.FileNames;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.TableProvider;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PrintedForm;
import dev.duroc.sql.function.WholeRow;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.PartWriter;
import dev.duroc.storage.table.RecordSink;
import dev.duroc.storage.table.TableFolder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** A table that a statement writes, or whose keys it looks up, with the place of its rows. */
public record WriteTarget(
    TableStore store, DirectorySchema schema, TableDefinition table, TableLocation location) {
  /** The hidden last column of {@link #scanWithRowIds}. */
  public static final String ROW_ID = WholeRow.HIDDEN + "row id";

  /** What a statement does to a table's files. */
  public enum Access {
    /** INSERT, including INSERT OVERWRITE, which keeps no old rows. */
    ADD_FILES,
    /** UPDATE, DELETE, TRUNCATE or ALTER. */
    EDIT_ROWS
  }

  public String name() {
    return table.name();
  }

  public FilePath path() {
    return location.path();
  }

  /** The path as messages show it. */
  public String shownPath() {
    return path().relativeTo(store.root());
  }

  public TableLocator locator() {
    return new TableLocator(store, schema);
  }

  public TableFolder folder() {
    return new TableFolder(store.storage(), path());
  }

  /** Deletes the folder or, if it also contains other files, only the files that Duroc wrote. */
  public void deleteFolder() {
    if (table.storage().isPlain()) {
      folder().delete(store.files());
    } else {
      new DatasetFolder(store.storage(), path()).delete(store.files());
    }
  }

  public boolean isSameTable(WriteTarget other) {
    return schema.equals(other.schema) && name().equalsIgnoreCase(other.name());
  }

  /** Whether the table's own CREATE created its folder, which is then deleted with the table. */
  public boolean ownsFolder() {
    return location.owner() != TableLocation.Owner.USER
        && !schema.declarations().isExternal(name())
        && locator().tableStoredAt(path()).filter(this::isSameTable).isPresent();
  }

  /** Fails with the reason why the rows may not be changed in this way, if there is one. */
  public void requireWritable(Access access) {
    if (!table.storage().isPlain()
        && location.owner() != TableLocation.Owner.USER
        && (access == Access.EDIT_ROWS || table.location() == null)) {
      throw access == Access.EDIT_ROWS
          ? WriteErrors.notEditable(name())
          : WriteErrors.needsLocation(name(), table.span());
    } else if (location.owner() == TableLocation.Owner.USER
        || (location.isUserOwned() && access == Access.EDIT_ROWS)) {
      throw WriteErrors.userOwnedFile(name(), shownPath());
    } else if (location.owner() != TableLocation.Owner.NOBODY) {
      locator()
          .tableStoredAt(path())
          .filter(owner -> !isSameTable(owner))
          .ifPresent(
              owner -> {
                throw WriteErrors.ownedByOtherTable(name(), owner.name());
              });
    }
    if (access == Access.EDIT_ROWS) {
      requireOnlyParts();
    }
  }

  /** Returns this table with a folder, which is created if it has no files yet. */
  public WriteTarget withFolder() {
    if (location.owner() != TableLocation.Owner.NOBODY || !table.storage().isPlain()) {
      return this;
    }
    if (table.location() == null) {
      requireVacant(name(), table.span(), path());
    }
    try (RecordSink sink = open(PartWriter.Mode.REPLACE)) {
      sink.finish();
    }
    return new WriteTarget(
        store, schema, table, new TableLocation(path(), TableLocation.Owner.DUROC));
  }

  /** Fails unless a table of that name can have that folder. */
  public void requireVacant(String name, Span span, FilePath folder) {
    // Tableau starts the names of its temporary tables with `#`.
    TableLocator.requireFolderName(
        "table", store.isPersistent() ? name : name.replaceFirst("^#", ""), span);
    if (!new TableFolder(store.storage(), folder).isVacant()) {
      throw WriteErrors.locationOccupied(name, span, folder.relativeTo(store.root()));
    }
  }

  /** The data files. Any change to the rows changes this list. */
  public List<FileEntry> files() {
    if (location.owner() == TableLocation.Owner.USER
        || (location.isUserOwned() && !table.storage().isPlain())) {
      return store
          .storage()
          .list(FileLocation.ofTable(store.root().toUri(), provider().table().path(), Span.NOWHERE))
          .stream()
          .flatMap(file -> store.storage().find(FilePath.of(file.uri())).stream())
          .toList();
    }
    return folder().files().stream()
        .filter(file -> !location.isUserOwned() || !FileNames.isStray(file.path().name()))
        .toList();
  }

  /** Fails if the table's files cannot be read as it is declared. */
  @CanIgnoreReturnValue
  public TableProvider provider() {
    return table.isDeclared() ? schema.table(table) : schema.table(name()).orElseThrow();
  }

  /** Plans a scan in which any column may be NULL, whatever is declared. */
  public RelNode scan(StatementContext context) {
    RelOptCluster cluster = context.sql().cluster();
    RelDataType rowType = rowType(cluster.getTypeFactory());
    if (location.owner() == TableLocation.Owner.NOBODY) {
      return LogicalValues.createEmpty(cluster, rowType);
    }
    FileScan scan = provider().scan(cluster, context.text());
    return new FileScan(cluster, scan.location(), scan.format(), rowType, scan.columns());
  }

  /**
   * Plans a scan of a managed table, with the {@link dev.duroc.storage.table.RowId} after each
   * row's columns.
   */
  public RelNode scanWithRowIds(StatementContext context) {
    FileScan scan = (FileScan) scan(context);
    ColumnType bigint =
        new ColumnType(SqlTypeName.BIGINT, ColumnType.UNLIMITED, 0, /* inferred= */ false);
    return scan.withVirtualColumn(
        ROW_ID,
        scan.getCluster().getTypeFactory().createSqlType(SqlTypeName.BIGINT),
        new FileScan.Column(FileScan.Column.ROW_ID, bigint, Span.NOWHERE));
  }

  /** Reads each row, with only the fields at some positions. */
  public void forEachRow(
      List<Integer> positions, StatementContext context, Consumer<@Nullable String[]> action) {
    RelNode scan = scan(context);
    RowSource rows =
        context.rows(
            RelNodes.project(scan, Lists.transform(positions, RelNodes.fields(scan)::get)));
    Function<@Nullable Object[], @Nullable String[]> toRow =
        new RowEncoder(table, context.clock()).storedRowConverter(rows.types(), positions);
    rows.forEach(values -> action.accept(toRow.apply(values)));
  }

  /** The type of a row whose constraints have not been checked. */
  public RelDataType rowType(RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    table
        .columns()
        .forEach(column -> row.add(column.name(), column.type().toType(types)).nullable(true));
    return row.build();
  }

  public List<PrintedForm> printedForms() {
    return Lists.transform(table.columns(), column -> PrintedForm.of(column.type()));
  }

  public RecordFormatter formatter(boolean replaces) {
    return location.isUserOwned() && table.storage().isPlain()
        ? ExternalFolderSink.layoutOf(this, replaces).formatter()
        : RecordFormatter.of(table.storedDelimiter());
  }

  /** Starts new files for the table. */
  public RecordSink open(PartWriter.Mode mode) {
    table.requireWritable();
    if (location.isUserOwned()) {
      store.storage().checkAccess(path(), AccessControl.Access.WRITE);
      return new ExternalFolderSink(this, mode == PartWriter.Mode.REPLACE);
    } else if (mode == PartWriter.Mode.REPLACE) {
      requireOnlyParts();
    }
    return new PartWriter(folder(), store.files(), table.storedDelimiter(), mode);
  }

  private void requireOnlyParts() {
    if (location.owner() == TableLocation.Owner.DUROC) {
      folder().foreignFiles().stream()
          .findFirst()
          .ifPresent(
              file -> {
                throw WriteErrors.foreignFile(file.path().relativeTo(store.root()));
              });
    }
  }
}
