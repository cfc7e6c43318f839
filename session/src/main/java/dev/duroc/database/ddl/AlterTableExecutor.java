package dev.duroc.database.ddl;

import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.RelationName;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.Optional;

/** Executes ALTER TABLE and ALTER VIEW, one action after another. */
record AlterTableExecutor(Transaction transaction, StatementContext context) {
  void run(SqlStatement.AlterTable alter) {
    Declarations declarations = new Declarations(context);
    RelationName name = RelationName.of(alter.table());
    if (alter.ifExists() && declarations.find(name, /* ifExists= */ true).isEmpty()) {
      return;
    }
    DirectorySchema schema = lockDeclared(name);
    boolean isView = schema.declarations().view(name.name()).isPresent();
    if (alter.view() && !isView) {
      throw WriteErrors.wrongKind("ALTER", alter.table().last(), /* viewWanted= */ true);
    }
    for (Alteration action : alter.actions()) {
      if (action instanceof Alteration.RenameTo rename
          && alter.actions().size() == 1
          && !context.isInSchemaFile()) {
        new RenameExecutor(transaction, context).relation(schema, name.name(), rename.name());
      } else if (isView || action instanceof Alteration.RenameTo) {
        throw Diagnostic.unsupported(
                isView ? "any ALTER of a view but RENAME TO" : "RENAME TO beside other actions")
            .at(name.span())
            .toException();
      } else if (!context.isInSchemaFile()) {
        apply(action, declarations.table(schema, name.name()));
      }
    }
  }

  /** Resolves a declared table, and locks its store. */
  WriteTarget lockTable(TableName table) {
    DirectorySchema schema = lockDeclared(RelationName.of(table));
    if (schema.declarations().view(table.unquoted()).isPresent()) {
      throw Diagnostic.error(ErrorCode.WRONG_OBJECT_TYPE, "`" + table.unquoted() + "` is a view")
          .at(table.span())
          .toException();
    }
    return new Declarations(context).table(schema, table.unquoted());
  }

  private DirectorySchema lockDeclared(RelationName name) {
    return context
        .locked(
            () -> {
              DirectorySchema schema =
                  context.find(name).orElseThrow(() -> context.namespace().unknown(name));
              if (!schema.declarations().names().contains(name.name())) {
                throw context.undeclared(schema, name.name()).orAt(name.span());
              }
              return Optional.of(schema);
            },
            schema -> schema)
        .orElseThrow();
  }

  private void apply(Alteration action, WriteTarget table) {
    ConstraintExecutor constraints = new ConstraintExecutor(transaction, context);
    ColumnExecutor columns = new ColumnExecutor(transaction, context, table);
    if (action instanceof Alteration.SwitchForeignKeys keys) {
      transaction.setChecksForeignKeys(table, keys.enabled());
      return;
    } else if (action instanceof Alteration.RenameColumn) {
      transaction.beforeEditing(table);
    } else if (action instanceof Alteration.RenameConstraint) {
      transaction.beforeRenaming(table);
    } else {
      transaction.beforeRedefining(table);
    }
    if (action instanceof Alteration.Add add) {
      if (!add.isRedundant(column -> table.table().column(column).isPresent())) {
        columns.add(add.additions());
      }
    } else if (action instanceof Alteration.Redeclare redeclare) {
      columns.redeclare(redeclare);
    } else if (action instanceof Alteration.DropColumn drop) {
      columns.drop(drop);
    } else if (action instanceof Alteration.SetType type) {
      columns.setType(type);
    } else if (action instanceof Alteration.DropDefault drop) {
      columns.dropDefault(drop.column());
    } else if (action instanceof Alteration.DropNotNull drop) {
      columns.dropNotNull(drop);
    } else if (action instanceof Alteration.Restart restart) {
      columns.restart(restart);
    } else if (action instanceof Alteration.RenameColumn rename) {
      new RenameExecutor(transaction, context)
          .column(table, columns.editable(rename.column()), rename.name());
    } else if (action instanceof Alteration.RenameConstraint rename) {
      NamedConstraint<?> constraint = constraint(table, rename.constraint());
      ConstraintExecutor.requireConsistent(
          new Declarations(context)
              .edit(table, editor -> editor.renameConstraint(constraint, rename.name()))
              .table());
    } else if (action instanceof Alteration.Validate validate) {
      constraints.validate(
          table,
          constraint(table, validate.constraint()),
          /* ofRows= */ true,
          validate.constraint().span());
    } else {
      dropConstraint((Alteration.DropConstraint) action, table, constraints);
    }
  }

  private void dropConstraint(
      Alteration.DropConstraint drop, WriteTarget table, ConstraintExecutor constraints) {
    SqlToken name = drop.name();
    Span span = name == null ? context.text() : name.span();
    Optional<? extends NamedConstraint<?>> found =
        name != null
            ? table.table().constraint(name.unquoted())
            : table.table().constraints(TableSyntax.Key.class).stream()
                .filter(key -> key.syntax().primary())
                .findFirst();
    if (found.isPresent()) {
      constraints.drop(table, found.get(), drop.cascade(), span);
    } else if (!drop.ifExists()) {
      throw ConstraintExecutor.unknown(
          table, name == null ? table.name() + "_pkey" : name.unquoted(), span);
    }
  }

  private static NamedConstraint<?> constraint(WriteTarget table, SqlToken name) {
    return table
        .table()
        .constraint(name.unquoted())
        .orElseThrow(() -> ConstraintExecutor.unknown(table, name.unquoted(), name.span()));
  }
}
