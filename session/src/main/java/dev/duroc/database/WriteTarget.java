package dev.duroc.database;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.table.TableFolder;
import java.util.List;

/** A table that may be written to, on a shelf that is locked. */
record WriteTarget(TableStore store, TableDefinition table, TableLocation location) {
  /** What a statement does to a table's files. */
  enum Access {
    /** INSERT, also with OVERWRITE, which carries no old row over. */
    ADD_FILES,
    /** UPDATE, DELETE, TRUNCATE or ALTER. */
    EDIT_ROWS
  }

  /** The table of that name, or else the reason why it cannot be written to. */
  static WriteTarget named(
      String name, Span mention, Access access, TableStore store, StatementContext context) {
    Namespace namespace = context.host().sql().namespace();
    SchemaFile schema = store.catalog().schema();
    if (schema.view(name).isPresent()) {
      throw WriteErrors.notATable(name, "a view").orAt(mention);
    } else if (schema.table(name).isEmpty()) {
      TableLocation location = store.placeOf(name);
      if (location.owner() == TableLocation.Owner.DUROC) {
        throw WriteErrors.undeclared(name).orAt(mention);
      } else if (location.isUsers()) {
        throw WriteErrors.usersFile(name, location.path().seenFrom(store.root())).orAt(mention);
      }
      throw namespace.aliases().names().contains(name)
          ? WriteErrors.notATable(name, "an alias").orAt(mention)
          : WriteErrors.unknownTable(name, namespace.tableNames()).orAt(mention);
    }
    // The lock is a file, and a write that is refused should leave none.
    writablePlace(schema.table(name).orElseThrow(), mention, access, store);
    TableDefinition table =
        store
            .lock(context.host())
            .table(name)
            .orElseThrow(() -> WriteErrors.unknownTable(name, List.of()).orAt(mention));
    return new WriteTarget(store, table, writablePlace(table, mention, access, store));
  }

  @CanIgnoreReturnValue
  private static TableLocation writablePlace(
      TableDefinition table, Span mention, Access access, TableStore store) {
    TableLocation location = store.placeOf(table);
    if (location.owner() == TableLocation.Owner.USER
        || (location.isUsers() && access == Access.EDIT_ROWS)) {
      throw WriteErrors.usersFile(table.name(), location.path().seenFrom(store.root()))
          .orAt(mention);
    }
    store
        .tableStoredAt(location.path())
        .filter(owner -> !owner.name().equals(table.name()))
        .ifPresent(
            owner -> {
              throw WriteErrors.secondName(table.name(), owner.name()).orAt(mention);
            });
    return location;
  }

  List<FileEntry> files() {
    return store.files(location);
  }

  boolean isEmpty() {
    return files().stream().allMatch(file -> !file.isDirectory() && file.size() == 0);
  }

  /** The rows that it has now. */
  RowSource rows(StatementContext context) {
    return isEmpty()
        ? RowSource.NONE
        : context.rows(store.catalog(), store.catalog().table(table), context.text());
  }

  /** Starts the file that adds to the rows, or that replaces them. */
  CsvRowWriter open(boolean replace) {
    table.requireWritable();
    if (location.isUsers()) {
      return ExternalFolderWriter.open(this, replace);
    }
    store.requireRoom(table, location);
    TableFolder folder = store.folder(location);
    char delimiter = table.storedDelimiter();
    if (replace && !folder.strangers().isEmpty()) {
      throw WriteErrors.stranger(folder.strangers().get(0).path().seenFrom(store.root()));
    }
    return new CsvRowWriter(
        replace ? folder.replace(delimiter) : folder.append(delimiter),
        delimiter,
        /* mayQuote= */ true);
  }
}
