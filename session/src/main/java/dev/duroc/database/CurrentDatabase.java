package dev.duroc.database;

import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.table.TableFolder;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The database most recently selected by USE. All tables are in the data directory regardless, so a
 * script that selects another database may change only the tables that it has created since.
 */
final class CurrentDatabase {
  private final Map<String, String> databaseOfTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Null for the data directory itself. */
  private @Nullable String name;

  void use(SqlStatement.Use use, TableStore store) {
    if (QualifiedNames.isDataDirectory(use.database())) {
      name = null;
      return;
    }
    boolean isSubfolder =
        store.storage().find(store.root()).isPresent()
            && store.storage().children(store.root()).stream()
                .filter(FileEntry::isDirectory)
                .filter(folder -> folder.path().name().equalsIgnoreCase(use.database()))
                .anyMatch(folder -> !new TableFolder(store.storage(), folder.path()).exists());
    if (isSubfolder) {
      throw Diagnostic.unsupported("using the folder `" + use.database() + "` as a database")
          .at(use.span())
          .because("names would still mean the tables of the data directory")
          .fix("make that folder the data directory, with `--data` or in the JDBC URL")
          .toException();
    }
    name = use.database();
  }

  void add(String table) {
    if (name == null) {
      databaseOfTable.remove(table);
    } else {
      databaseOfTable.put(table, name);
    }
  }

  void requireContains(String table, Span span) {
    if (name != null && !name.equalsIgnoreCase(databaseOfTable.get(table))) {
      throw Diagnostic.error(
              ErrorCode.UNKNOWN_SCHEMA, "`" + table + "` may not be a table of `" + name + "`")
          .at(span)
          .because("it is the data directory's, and was not created after `USE " + name + "`")
          .fix("if it is the table that you mean, leave the USE out, or first run `USE public`")
          .toException();
    }
  }
}
