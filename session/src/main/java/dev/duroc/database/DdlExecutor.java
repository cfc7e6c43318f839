package dev.duroc.database;

import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.IfExists;
import dev.duroc.sqlparser.tree.ViewDefinition;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Executes one statement that creates, alters or drops tables or views. */
record DdlExecutor(Database database, StatementContext context) {
  /** Executes the statement, and returns the number of rows written to a new table. */
  long run(SqlStatement.Ddl ddl) {
    if (ddl instanceof SqlStatement.CreateTable create) {
      return new CreateTableExecutor(database, create.header(), context).create(create);
    } else if (ddl instanceof SqlStatement.CreateTableAs create) {
      return new CreateTableExecutor(database, create.header(), context).create(create);
    } else if (ddl instanceof SqlStatement.CreateTableLoad create) {
      return new CreateTableExecutor(database, create.header(), context).create(create);
    } else if (ddl instanceof SqlStatement.CreateView create) {
      createView(create);
    } else if (ddl instanceof SqlStatement.AlterTable alter) {
      alter(alter);
    } else if (ddl instanceof SqlStatement.Drop drop) {
      // A repeated name would also drop the persistent table that a temporary one shadowed.
      Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      drop.names().stream()
          .filter(name -> seen.add(name.unquoted()) && exists(drop, name))
          .toList()
          .forEach(this::drop);
    }
    return 0;
  }

  private void createView(SqlStatement.CreateView create) {
    SqlStatement.Header header = create.header();
    ViewDefinition view = create.view();
    String name = header.name().unquoted();
    SqlPlanner sql = context.host().sql();
    boolean readsSession = view.script() == null && sql.readsSession(view.query());
    TableStore store = database.storeFor(header.temporary() || readsSession);
    if (keepsExisting(create, store, store.catalog().schema())) {
      return;
    }
    sql.view(view, /* temporary= */ !store.isPersistent());
    SchemaFile schema = store.lock(context.host());
    if (keepsExisting(create, store, schema)) {
      return;
    }
    store.save(schema.withDefinition(name, create.toDdl()), context);
    database.recordCreated(store, name);
    if (!store.isPersistent() && !header.temporary() && database.storeFor(false).isPersistent()) {
      context
          .host()
          .warn(
              Diagnostic.warning("the view `" + name + "` will end with this session")
                  .at(header.name().span())
                  .because("it reads an alias or a temporary table")
                  .fix("write CREATE TEMP VIEW, or keep the rows with CREATE TABLE ... AS"));
    }
  }

  /**
   * Whether a table or view with this name exists and should be kept. Fails if it conflicts with
   * the new view.
   */
  private boolean keepsExisting(
      SqlStatement.CreateView create, TableStore store, SchemaFile schema) {
    SqlStatement.Header header = create.header();
    String name = header.name().unquoted();
    TableLocation location = store.locationOf(name);
    ViewDefinition old = schema.view(name).orElse(null);
    boolean table =
        old == null
            && (schema.table(name).isPresent() || location.owner() != TableLocation.Owner.NOBODY);
    if (!table && old == null) {
      return false;
    } else if (header.ifExists() == IfExists.KEEP || context.isIn(schema)) {
      return true;
    } else if (table) {
      throw WriteErrors.nameTaken("table", header.name());
    } else if (header.ifExists() == IfExists.FAIL) {
      throw WriteErrors.exists("view", header);
    }
    database.requireChangeable(store, name, header.name().span());
    return false;
  }

  /**
   * Executes ALTER TABLE. A table that Duroc stores is rewritten, which adds the new columns to its
   * rows and checks them.
   */
  private void alter(SqlStatement.AlterTable alter) {
    String name = alter.table().unquoted();
    TableStore store = database.storeOf(name);
    if (store.catalog().schema().table(name).isEmpty()) {
      // Throws an error that explains why there is nothing to alter.
      database.target(name, alter.table().span(), WriteTarget.Access.EDIT_ROWS, context);
    }
    SchemaFile schema = store.lock(context.host());
    TableDefinition old =
        schema.table(name).orElseThrow(() -> WriteErrors.unknownTable(name, List.of()));
    if (context.isIn(schema)) {
      return;
    }
    SchemaFile changed = withAlteration(schema, alter);
    TableDefinition table = changed.table(name).orElseThrow();
    TableLocation location = store.locationOf(old);
    if (location.owner() != TableLocation.Owner.DUROC) {
      if (location.isUserOwned()) {
        store.catalog().table(table);
      }
      store.save(changed, context);
      return;
    }
    WriteTarget before =
        database.target(name, alter.table().span(), WriteTarget.Access.EDIT_ROWS, context);
    List<Integer> kept = IntStream.range(0, old.columns().size()).boxed().toList();
    WriteTarget after = new WriteTarget(store, table, before.location());
    try (TableWriter writer = database.open(after, TableWriter.Mode.OVERWRITE, context)) {
      RowSource rows = before.rows(context);
      Function<@Nullable Object[], @Nullable String[]> toRow =
          writer.valuesEvaluator().encoder().tableRowConverter(rows.types());
      rows.forEach(
          values -> {
            @Nullable String[] row = toRow.apply(values);
            writer.valuesEvaluator().fillDefaults(row, kept, context);
            writer.write(row);
          });
      store.saveAfter(() -> database.commit(writer), changed, context);
    }
  }

  /**
   * Adds the alteration to the schema. Errors point at the statement, not at the schema file, which
   * is never changed in that case.
   */
  private static SchemaFile withAlteration(SchemaFile schema, SqlStatement.AlterTable alter) {
    try {
      return schema.withStatement(alter.toDdl());
    } catch (DurocException e) {
      throw e.diagnostic().at(alter.additions().span()).toException();
    }
  }

  /** Whether there is something to drop. Every name is checked before any is dropped. */
  private boolean exists(SqlStatement.Drop drop, SqlToken token) {
    String name = token.unquoted();
    TableStore store = database.storeOf(name);
    SchemaFile schema = store.catalog().schema();
    TableLocation location = store.locationOf(name);
    if (!schema.names().contains(name) && location.owner() == TableLocation.Owner.NOBODY) {
      if (drop.ifExists()) {
        return false;
      }
      throw WriteErrors.unknownTable(name, context.host().sql().namespace().tableNames())
          .diagnostic()
          .at(token.span())
          .fix("write `IF EXISTS` to let it be missing")
          .toException();
    } else if (schema.view(name).isPresent() != drop.view()) {
      throw WriteErrors.wrongKind(token, drop.view());
    } else if (!schema.names().contains(name)) {
      Diagnostic stays =
          WriteErrors.cannotDropFile(token, location.path().relativeTo(store.root()));
      if (!drop.ifExists()) {
        throw stays.toException();
      }
      context.host().warn(stays.asWarning());
      return false;
    }
    database.requireChangeable(store, name, token.span());
    return true;
  }

  private void drop(SqlToken token) {
    String name = token.unquoted();
    TableStore store = database.storeOf(name);
    SchemaFile schema = store.lock(context.host());
    TableDefinition table = schema.table(name).orElse(null);
    if (table != null) {
      TableLocation location = store.locationOf(table);
      if (store.isManaged(table, location)) {
        store.deleteFolder(location);
      } else if (location.owner() == TableLocation.Owner.DUROC && !schema.isExternal(name)) {
        context
            .host()
            .warn(WriteErrors.rowsNotDeleted(token, location.path().relativeTo(store.root())));
      }
    }
    store.save(schema.without(name), context);
  }
}
