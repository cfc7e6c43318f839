package dev.duroc.database.ddl;

import com.google.common.collect.Multimap;
import com.google.common.collect.Streams;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TextEdit;
import dev.duroc.database.constraint.ForeignKeyLink;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocation;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.transaction.FileTransaction;
import java.util.List;
import java.util.Optional;

/**
 * Renames a table, a view or a column. What refers to it follows, as in PostgreSQL: a foreign key
 * gets the new name, and a view gets an alias that keeps the old one inside its query.
 */
record RenameExecutor(Transaction transaction, StatementContext context) {
  void relation(DirectorySchema schema, String old, TableName newName) {
    SqlToken name = newName.last();
    RelationName wanted = RelationName.of(newName);
    if (context
        .namespace()
        .qualifiedSchema(wanted)
        .filter(other -> !other.equals(schema))
        .isPresent()) {
      throw Diagnostic.unsupported("moving a table to another schema")
          .at(newName.span())
          .fix("copy it with CREATE TABLE ... AS, and drop it")
          .toException();
    } else if (schema.contains(wanted.name())
        && (!wanted.name().equalsIgnoreCase(old) || wanted.name().equals(old))) {
      throw WriteErrors.nameTaken(
          schema.declarations().view(wanted.name()).isPresent() ? "view" : "table", name);
    }
    Declarations declarations = new Declarations(context);
    WriteTarget table =
        schema.declarations().table(old).map(context.locator(schema)::target).orElse(null);
    List<DependentView> views = DependentView.of(schema, old, context);
    Multimap<DirectorySchema, TextEdit> edits =
        DependentView.edits(views, reference -> Optional.of(reference.renamedTo(name)));
    keeping(
        views,
        name,
        () -> {
          if (table == null) {
            schema
                .declarations()
                .mentionsOf(old)
                .forEach(mention -> edits.put(schema, TextEdit.renaming(mention, name)));
            declarations.edit(edits);
            declarations.viewChanged(schema, old, wanted.name());
          } else {
            transaction.beforeRenaming(table);
            for (ForeignKeyLink link : ForeignKeyLink.to(table, context)) {
              transaction.beforeRenaming(link.child());
              edits.put(
                  link.child().schema(),
                  TextEdit.renaming(link.syntax().table().last().span(), name));
            }
            boolean ownsFolder = table.ownsFolder();
            if (ownsFolder && isInFolderOfItsName(table)) {
              SqlParser.table(table.table().body()).options().stream()
                  .filter(option -> option.kind() == TableSyntax.Option.Kind.LOCATION)
                  .forEach(
                      option ->
                          edits.put(
                              schema,
                              new TextEdit(
                                  option.value().span(), Quoting.literal(name.unquoted()))));
            }
            declarations.edit(edits);
            moveFiles(
                table, declarations.edit(table, editor -> editor.rename(name)), ownsFolder, name);
          }
        });
  }

  void column(WriteTarget table, Table.Column column, SqlToken name) {
    if (table
        .table()
        .column(name.unquoted())
        .filter(other -> !other.equals(column) || other.name().equals(name.unquoted()))
        .isPresent()) {
      throw Diagnostic.error(
              ErrorCode.DUPLICATE_NAME,
              "`" + table.name() + "` already has a column `" + name.unquoted() + "`")
          .at(name.span())
          .toException();
    }
    Declarations declarations = new Declarations(context);
    List<DependentView> views = DependentView.of(table.schema(), table.name(), context);
    List<Table.Column> leading = table.table().columns().subList(0, column.position() + 1);
    Multimap<DirectorySchema, TextEdit> edits =
        DependentView.edits(views, reference -> reference.keeping(leading));
    for (ForeignKeyLink link : ForeignKeyLink.to(table, context)) {
      Streams.forEachPair(
          link.syntax().referenced().stream(),
          link.parentKey().positions().stream(),
          (written, position) -> {
            if (position == column.position()) {
              edits.put(link.child().schema(), TextEdit.renaming(written.span(), name));
            }
          });
    }
    keeping(
        views,
        name,
        () -> {
          declarations.edit(edits);
          declarations.edit(
              table,
              editor -> editor.renameColumn(editor.table().columns().get(column.position()), name));
        });
  }

  /** Renames a table's folder or, at a LOCATION, the marker that says whose the folder is. */
  private void moveFiles(WriteTarget before, WriteTarget after, boolean ownsFolder, SqlToken name) {
    FileTransaction files = before.store().files();
    if (before.table().location() != null) {
      String marker = before.locator().ownerMarker(before.table());
      if (ownsFolder && !marker.equals(after.locator().ownerMarker(after.table()))) {
        files.rename(before.path().child(marker), after.locator().ownerMarker(after.table()));
      }
      if (!before.path().equals(after.path())) {
        moveFolder(before, name);
      }
    } else if (before.location().isUserOwned()) {
      throw Diagnostic.error(
              ErrorCode.FORBIDDEN,
              "`" + before.name() + "` has the name of your own `" + before.shownPath() + "`")
          .because("Duroc renames no data file that it did not write")
          .fix("rename it with `mv`, or read it under another name with a view")
          .toException();
    } else if (before.location().owner() == TableLocation.Owner.DUROC
        && !before.name().equalsIgnoreCase(after.name())) {
      moveFolder(before, name);
    }
  }

  private void moveFolder(WriteTarget before, SqlToken name) {
    FilePath folder = before.path().parent().child(name.unquoted());
    before.requireVacant(name.unquoted(), name.span(), folder);
    if (before.store().storage().find(folder).isPresent()) {
      throw WriteErrors.locationOccupied(
          name.unquoted(), name.span(), folder.relativeTo(before.store().root()));
    }
    before.store().storage().checkAccess(folder, AccessControl.Access.WRITE);
    transaction.indexes().discard(folder);
    before.store().files().rename(before.path(), name.unquoted());
  }

  /** A table that is not plain text is given such a LOCATION if its CREATE names none. */
  private static boolean isInFolderOfItsName(WriteTarget table) {
    return !table.table().storage().isPlain() && table.name().equals(table.table().location());
  }

  /** Makes a change, and fails if it has changed the meaning of a view. */
  private void keeping(List<DependentView> views, SqlToken name, Runnable change) {
    DependentView.brokenBy(change, views, context).stream()
        .findFirst()
        .ifPresent(
            view -> {
              throw Diagnostic.error(
                      ErrorCode.HAS_DEPENDENTS,
                      "the view `" + view.name() + "` could not follow the new name")
                  .at(name.span())
                  .fix("drop the view, and create it again")
                  .toException();
            });
  }
}
