package dev.duroc.database;

import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.ViewDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.SqlStatement.IfExists;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one statement that makes, alters or removes tables or views. */
record DdlExecutor(Database database, StatementContext context) {
  /** Gives the number of rows that a new table starts with. */
  long run(SqlStatement.Definition definition) {
    if (definition instanceof SqlStatement.CreateTable create) {
      return new CreateTableExecutor(database, create.heading(), context).create(create);
    } else if (definition instanceof SqlStatement.CreateTableAs create) {
      return new CreateTableExecutor(database, create.heading(), context).create(create);
    } else if (definition instanceof SqlStatement.CreateTableLoad create) {
      return new CreateTableExecutor(database, create.heading(), context).create(create);
    } else if (definition instanceof SqlStatement.CreateView create) {
      createView(create);
    } else if (definition instanceof SqlStatement.AlterTable alter) {
      alter(alter);
    } else if (definition instanceof SqlStatement.Drop drop) {
      // A second mention would reach the persistent table that a temporary one hid.
      Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      drop.names().stream()
          .filter(name -> seen.add(name.unquoted()) && exists(drop, name))
          .toList()
          .forEach(this::drop);
    }
    return 0;
  }

  private void createView(SqlStatement.CreateView create) {
    SqlStatement.Heading heading = create.heading();
    ViewDefinition view = create.view();
    String name = heading.name().unquoted();
    SqlPlanner sql = context.host().sql();
    boolean readsSession = view.script() == null && sql.readsSession(view.query());
    TableStore store = database.shelf(heading.temporary() || readsSession);
    if (isThere(create, store, store.catalog().schema())) {
      return;
    }
    sql.view(view, /* temporary= */ !store.isLasting());
    SchemaFile schema = store.lock(context.host());
    if (isThere(create, store, schema)) {
      return;
    }
    store.save(schema.defining(name, create.declaring()), context);
    database.noteCreated(store, name);
    if (!store.isLasting() && !heading.temporary() && database.shelf(false).isLasting()) {
      context
          .host()
          .warn(
              Diagnostic.warning("the view `" + name + "` will end with this session")
                  .at(heading.name().span())
                  .because("it reads an alias or a temporary table")
                  .fix("write CREATE TEMP VIEW, or keep the rows with CREATE TABLE ... AS"));
    }
  }

  /** Whether what has the view's name may stay in its place. Fails if that is in the way. */
  private boolean isThere(SqlStatement.CreateView create, TableStore store, SchemaFile schema) {
    SqlStatement.Heading heading = create.heading();
    String name = heading.name().unquoted();
    TableLocation location = store.placeOf(name);
    ViewDefinition old = schema.view(name).orElse(null);
    boolean table =
        old == null
            && (schema.table(name).isPresent() || location.owner() != TableLocation.Owner.NOBODY);
    if (!table && old == null) {
      return false;
    } else if (heading.ifExists() == IfExists.KEEP || context.isIn(schema)) {
      return true;
    } else if (table) {
      throw WriteErrors.nameTaken("table", heading.name());
    } else if (heading.ifExists() == IfExists.FAIL) {
      throw WriteErrors.exists("view", heading);
    }
    database.requireChangeable(store, name, heading.name().span());
    return false;
  }

  /** Duroc's own rows are written again, which gives them the new columns and checks them. */
  private void alter(SqlStatement.AlterTable alter) {
    String name = alter.table().unquoted();
    TableStore store = database.shelfOf(name);
    if (store.catalog().schema().table(name).isEmpty()) {
      // It says why there is nothing to alter.
      database.target(name, alter.table().span(), WriteTarget.Access.EDIT_ROWS, context);
    }
    SchemaFile schema = store.lock(context.host());
    TableDefinition old =
        schema.table(name).orElseThrow(() -> WriteErrors.unknownTable(name, List.of()));
    if (context.isIn(schema)) {
      return;
    }
    SchemaFile changed = plus(schema, alter);
    TableDefinition table = changed.table(name).orElseThrow();
    TableLocation location = store.placeOf(old);
    if (location.owner() != TableLocation.Owner.DUROC) {
      if (location.isUsers()) {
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
          writer.valuesEvaluator().encoder().fromOwn(rows.types());
      rows.forEach(
          values -> {
            @Nullable String[] row = toRow.apply(values);
            writer.valuesEvaluator().complete(row, kept, context);
            writer.write(row);
          });
      store.saveAfter(() -> database.commit(writer), changed, context);
    }
  }

  /** A mistake lies in the statement, not in the file that it was never added to. */
  private static SchemaFile plus(SchemaFile schema, SqlStatement.AlterTable alter) {
    try {
      return schema.plus(alter.declaring());
    } catch (DurocException e) {
      throw e.diagnostic().at(alter.additions()).toException();
    }
  }

  /** Whether there is something to drop. It is asked of every name before any is dropped. */
  private boolean exists(SqlStatement.Drop drop, SqlToken token) {
    String name = token.unquoted();
    TableStore store = database.shelfOf(name);
    SchemaFile schema = store.catalog().schema();
    TableLocation location = store.placeOf(name);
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
      Diagnostic stays = WriteErrors.fileStays(token, location.path().seenFrom(store.root()));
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
    TableStore store = database.shelfOf(name);
    SchemaFile schema = store.lock(context.host());
    TableDefinition table = schema.table(name).orElse(null);
    if (table != null) {
      TableLocation location = store.placeOf(table);
      if (store.isManaged(table, location)) {
        store.deleteFolder(location);
      } else if (location.owner() == TableLocation.Owner.DUROC && !schema.isExternal(name)) {
        context.host().warn(WriteErrors.rowsStay(token, location.path().seenFrom(store.root())));
      }
    }
    store.save(schema.without(name), context);
  }
}
