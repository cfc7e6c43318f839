package dev.duroc.database.ddl;

import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.RelationName;
import dev.duroc.database.constraint.ForeignKeyLink;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocation;
import dev.duroc.database.store.TableLocator;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Drops tables and views, and decides what becomes of the views and foreign keys that need them.
 *
 * @param cascade whether those are dropped too; otherwise they stop the statement
 */
record DropExecutor(Transaction transaction, StatementContext context, boolean cascade) {
  /** A declared table or view. */
  record Relation(DirectorySchema schema, String name, Span span) {
    boolean is(DirectorySchema otherSchema, String otherName) {
      return schema.equals(otherSchema) && name.equalsIgnoreCase(otherName);
    }
  }

  /**
   * Every name is resolved before any is dropped, or a repeated one would reach the table that a
   * temporary one hid.
   */
  void run(SqlStatement.Drop drop) {
    List<Relation> relations = new ArrayList<>();
    for (TableName name : drop.names()) {
      context
          .locked(() -> resolve(name, drop), Relation::schema)
          .filter(
              found ->
                  relations.stream().noneMatch(other -> other.is(found.schema(), found.name())))
          .ifPresent(relations::add);
    }
    drop(relations);
  }

  void drop(List<Relation> relations) {
    // A dump that has switched its checks off is about to create all that it drops again.
    if (cascade || (transaction.checksForeignKeys() && !context.isInSchemaFile())) {
      relations.forEach(relation -> dropDependents(relation, relations));
    }
    relations.forEach(this::remove);
  }

  /** Drops a view that needs something, which is described by {@code needed}. */
  void dropDependent(DependentView view, String needed, Span span) {
    requireCascade(needed, "the view `" + view.name() + "` reads it", span);
    if (view.schema().declarations().view(view.name()).isPresent()) {
      List<DependentView> further = DependentView.of(view.schema(), view.name(), context);
      remove(new Relation(view.schema(), view.name(), span));
      further.forEach(next -> dropDependent(next, needed, span));
    }
  }

  /** Drops a foreign key that needs something. */
  void dropDependent(ForeignKeyLink link, String needed, Span span) {
    requireCascade(
        needed,
        "the foreign key `"
            + link.constraint().name()
            + "` of `"
            + link.child().name()
            + "` refers to it",
        span);
    transaction.beforeEditing(link.child());
    new Declarations(context)
        .edit(
            link.child(),
            editor ->
                editor.dropConstraint(
                    editor.table().constraint(link.constraint().name()).orElseThrow()));
  }

  private void dropDependents(Relation relation, List<Relation> dropped) {
    String needed = "`" + relation.name() + "`";
    for (DependentView view : DependentView.of(relation.schema(), relation.name(), context)) {
      if (dropped.stream().noneMatch(other -> other.is(view.schema(), view.name()))) {
        dropDependent(view, needed, relation.span());
      }
    }
    for (ForeignKeyLink link :
        tableOf(relation).map(table -> ForeignKeyLink.to(table, context)).orElse(List.of())) {
      if (dropped.stream()
          .noneMatch(other -> other.is(link.child().schema(), link.child().name()))) {
        dropDependent(link, needed, relation.span());
      }
    }
  }

  private void requireCascade(String needed, String why, Span span) {
    if (!cascade) {
      throw Diagnostic.error(ErrorCode.HAS_DEPENDENTS, needed + " cannot be dropped")
          .at(span)
          .because(why)
          .fix("drop that first, or add CASCADE")
          .toException();
    }
  }

  private void remove(Relation relation) {
    DirectorySchema schema = relation.schema();
    context.stores().lock(schema, context.host());
    WriteTarget table = tableOf(relation).orElse(null);
    if (table == null) {
      new Declarations(context).viewChanged(schema, relation.name(), null);
    } else {
      transaction.beforeRedefining(table);
      if (table.ownsFolder()) {
        table.deleteFolder();
      } else if (table.location().owner() == TableLocation.Owner.DUROC
          && !schema.declarations().isExternal(table.name())) {
        context
            .host()
            .warn(WriteErrors.rowsNotDeleted(table.name(), relation.span(), table.shownPath()));
      }
    }
    context.save(schema, schema.declarations().without(relation.name()));
  }

  private Optional<WriteTarget> tableOf(Relation relation) {
    return relation
        .schema()
        .declarations()
        .table(relation.name())
        .map(context.locator(relation.schema())::target);
  }

  /** Finds what a name of the statement would drop, if there is anything. */
  private Optional<Relation> resolve(TableName written, SqlStatement.Drop drop) {
    RelationName name =
        drop.temporary()
            ? RelationName.of(Namespace.TEMPORARY_SCHEMA, written.unquoted(), written.span())
            : RelationName.of(written);
    DirectorySchema schema = new Declarations(context).find(name, drop.ifExists()).orElse(null);
    if (schema == null) {
      if (drop.ifExists()) {
        return Optional.empty();
      }
      throw context.namespace().unknown(name).withNote("`IF EXISTS` lets it be missing");
    } else if (schema.declarations().view(name.name()).isPresent() != drop.view()) {
      throw WriteErrors.wrongKind("DROP", written.last(), drop.view());
    } else if (!schema.declarations().names().contains(name.name())) {
      TableLocator locator = context.locator(schema);
      Diagnostic stays =
          WriteErrors.cannotDropFile(
              written.last(),
              locator.locationOf(name.name()).path().relativeTo(locator.store().root()));
      if (!drop.ifExists()) {
        throw stays.toException();
      }
      context.host().warn(stays.asWarning());
      return Optional.empty();
    }
    return Optional.of(new Relation(schema, name.name(), name.span()));
  }
}
