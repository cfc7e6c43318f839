package dev.duroc.database;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.table.TableFolder;
import java.util.List;

/** A writable table in a locked store. */
record WriteTarget(TableStore store, TableDefinition table, TableLocation location) {
  /** What a statement does to a table's files. */
  enum Access {
    /** INSERT, including INSERT OVERWRITE, which keeps no old rows. */
    ADD_FILES,
    /** UPDATE, DELETE, TRUNCATE or ALTER. */
    EDIT_ROWS
  }

  /**
   * Resolves a table name for writing and locks its store, or fails with the reason why the table
   * is not writable.
   */
  static WriteTarget named(
      String name, Span span, Access access, TableStore store, StatementContext context) {
    Namespace namespace = context.host().sql().namespace();
    SchemaFile schema = store.catalog().schema();
    if (schema.view(name).isPresent()) {
      throw WriteErrors.notATable(name, "a view").orAt(span);
    } else if (schema.table(name).isEmpty()) {
      TableLocation location = store.locationOf(name);
      if (location.owner() == TableLocation.Owner.DUROC) {
        throw WriteErrors.undeclared(name).orAt(span);
      } else if (location.isUserOwned()) {
        throw WriteErrors.userOwnedFile(name, location.path().relativeTo(store.root())).orAt(span);
      }
      throw namespace.aliases().names().contains(name)
          ? WriteErrors.notATable(name, "an alias").orAt(span)
          : WriteErrors.unknownTable(name, namespace.tableNames()).orAt(span);
    }
    // Check before locking: the lock is a file, and a rejected write should not leave one behind.
    writableLocation(schema.table(name).orElseThrow(), span, access, store);
    TableDefinition table =
        store
            .lock(context.host())
            .table(name)
            .orElseThrow(() -> WriteErrors.unknownTable(name, List.of()).orAt(span));
    return new WriteTarget(store, table, writableLocation(table, span, access, store));
  }

  @CanIgnoreReturnValue
  private static TableLocation writableLocation(
      TableDefinition table, Span span, Access access, TableStore store) {
    TableLocation location = store.locationOf(table);
    if (location.owner() == TableLocation.Owner.USER
        || (location.isUserOwned() && access == Access.EDIT_ROWS)) {
      throw WriteErrors.userOwnedFile(table.name(), location.path().relativeTo(store.root()))
          .orAt(span);
    }
    store
        .tableStoredAt(location.path())
        .filter(owner -> !owner.name().equals(table.name()))
        .ifPresent(
            owner -> {
              throw WriteErrors.ownedByOtherTable(table.name(), owner.name()).orAt(span);
            });
    return location;
  }

  List<FileEntry> files() {
    return store.files(location);
  }

  boolean isEmpty() {
    return files().stream().allMatch(file -> !file.isDirectory() && file.size() == 0);
  }

  /** The table's current rows. */
  RowSource rows(StatementContext context) {
    return isEmpty()
        ? RowSource.NONE
        : context.rows(store.catalog(), store.catalog().table(table), context.text());
  }

  /** Opens a new file that appends to the table's rows or, with {@code replace}, replaces them. */
  CsvRowWriter open(boolean replace) {
    table.requireWritable();
    if (location.isUserOwned()) {
      return ExternalFolderWriter.open(this, replace);
    }
    store.requireCreatable(table, location);
    TableFolder folder = store.folder(location);
    char delimiter = table.storedDelimiter();
    if (replace && !folder.foreignFiles().isEmpty()) {
      throw WriteErrors.foreignFile(folder.foreignFiles().get(0).path().relativeTo(store.root()));
    }
    return new CsvRowWriter(
        replace ? folder.replace(delimiter) : folder.append(delimiter),
        delimiter,
        /* mayQuote= */ true);
  }
}
