package dev.duroc.database.ddl;

import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocator;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.SchemaErrors;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.util.List;
import java.util.Optional;

/** Executes CREATE SCHEMA and DROP SCHEMA, which make and remove a subfolder. */
record SchemaExecutor(Transaction transaction, StatementContext context) {
  void create(SqlStatement.CreateSchema create) {
    SqlToken token = create.name();
    String name = token.unquoted();
    DirectoryCatalog catalog = context.stores().catalog();
    if (context.isInSchemaFile()
        || context
            .locked(
                () -> Optional.of(catalog.defaultSchema()).filter(root -> isNew(create, catalog)),
                root -> root)
            .isEmpty()) {
      return;
    }
    TableStore store = context.stores().storeOf(catalog.defaultSchema());
    FilePath folder = store.root().child(name);
    store.storage().checkAccess(folder, AccessControl.Access.WRITE);
    if (catalog.defaultSchema().declarations().names().contains(name)
        || store.storage().find(folder).isPresent()) {
      throw WriteErrors.locationOccupied(name, token.span(), name);
    }
    // The file tells an empty schema from the folder of a table that has no rows yet.
    store.files().makeDirectory(folder, List.of(SchemaFile.NAME));
  }

  void drop(SqlStatement.DropSchema drop) {
    DirectoryCatalog catalog = context.stores().catalog();
    for (SqlToken name : context.isInSchemaFile() ? List.<SqlToken>of() : drop.names()) {
      Optional<DirectorySchema> found =
          context.locked(() -> catalog.schema(name.unquoted()), schema -> schema);
      if (found.isPresent()) {
        drop(found.get(), name, drop.cascade());
      } else if (!drop.ifExists()) {
        throw SchemaErrors.unknownSchema(name.unquoted(), catalog).at(name.span()).toException();
      }
    }
  }

  private boolean isNew(SqlStatement.CreateSchema create, DirectoryCatalog catalog) {
    String name = create.name().unquoted();
    if (!QualifiedNames.isReserved(name) && catalog.schema(name).isEmpty()) {
      TableLocator.requireFolderName("schema", name, create.name().span());
      return true;
    } else if (!create.ifNotExists()
        && !(QualifiedNames.isDataDirectory(name)
            && catalog.defaultSchema().tableNames().isEmpty())) {
      throw Diagnostic.error(ErrorCode.DUPLICATE_SCHEMA, "the schema `" + name + "` already exists")
          .at(create.name().span())
          .fix("write `IF NOT EXISTS` to keep it")
          .toException();
    }
    return false;
  }

  /**
   * Drops a schema's tables and views, and then its folder. The data directory itself stays, so
   * while it has no tables it can be dropped and created to no effect.
   */
  private void drop(DirectorySchema schema, SqlToken name, boolean cascade) {
    if (schema.folder().isEmpty() && schema.tableNames().isEmpty()) {
      return;
    } else if (schema.folder().isEmpty()) {
      throw Diagnostic.unsupported("dropping `" + name.unquoted() + "`")
          .at(name.span())
          .because("it is the data directory")
          .fix("name each table in DROP TABLE")
          .toException();
    } else if (!cascade && !schema.tableNames().isEmpty()) {
      throw Diagnostic.error(
              ErrorCode.HAS_DEPENDENTS, "the schema `" + schema.name() + "` cannot be dropped")
          .at(name.span())
          .because("it has `" + schema.tableNames().get(0) + "`")
          .fix("drop its tables first, or add CASCADE")
          .toException();
    }
    new DropExecutor(transaction, context, /* cascade= */ true)
        .drop(
            schema.declarations().names().stream()
                .map(each -> new DropExecutor.Relation(schema, each, name.span()))
                .toList());
    TableStore store = context.stores().storeOf(schema);
    FilePath folder = store.folderOf(schema);
    store.storage().checkAccess(folder, AccessControl.Access.WRITE);
    for (FileEntry entry : store.storage().allChildren(folder)) {
      boolean isDeclarations =
          entry.path().equals(store.root().resolve(schema.declarations().name()))
              && !schema.declarations().changesRows();
      if (!isDeclarations && !entry.path().name().startsWith(".duroc-")) {
        throw Diagnostic.error(
                ErrorCode.FORBIDDEN, "the schema `" + schema.name() + "` cannot be dropped")
            .at(name.span())
            .because(
                "it holds `"
                    + entry.path().name()
                    + "`, and DROP deletes only what a table's own CREATE made")
            .fix("move that out of the folder, or delete it with `rm`")
            .toException();
      }
    }
    store.files().delete(folder);
  }
}
