package dev.duroc.database;

import dev.duroc.catalog.Declaration;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.View;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.Sql;
import dev.duroc.sqltext.Token;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.SqlStatement.IfExists;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one statement that makes, alters or removes tables or views. */
record Definitions(Database database, Step step) {
  /** Gives the number of rows that a new table starts with. */
  long run(SqlStatement.Definition definition) {
    if (definition instanceof SqlStatement.CreateTable create) {
      return new TableCreation(database, create.heading(), step).create(create);
    } else if (definition instanceof SqlStatement.CreateTableAs create) {
      return new TableCreation(database, create.heading(), step).create(create);
    } else if (definition instanceof SqlStatement.CreateTableLoad create) {
      return new TableCreation(database, create.heading(), step).create(create);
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
    View view = create.view();
    String name = heading.name().unquoted();
    Sql sql = step.caller().sql();
    boolean readsSession = view.script() == null && sql.readsSession(view.query());
    Shelf shelf = database.shelf(heading.temporary() || readsSession);
    if (isThere(create, shelf, shelf.catalog().schema())) {
      return;
    }
    sql.view(view, /* temporary= */ !shelf.isLasting());
    SchemaFile schema = shelf.lock(step.caller());
    if (isThere(create, shelf, schema)) {
      return;
    }
    shelf.save(schema.defining(name, create.declaring()), step);
    database.noteCreated(shelf, name);
    if (!shelf.isLasting() && !heading.temporary() && database.shelf(false).isLasting()) {
      step.caller()
          .warn(
              Diagnostic.warning("the view `" + name + "` will end with this session")
                  .at(heading.name().span())
                  .because("it reads an alias or a temporary table")
                  .fix("write CREATE TEMP VIEW, or keep the rows with CREATE TABLE ... AS"));
    }
  }

  /** Whether what has the view's name may stay in its place. Fails if that is in the way. */
  private boolean isThere(SqlStatement.CreateView create, Shelf shelf, SchemaFile schema) {
    SqlStatement.Heading heading = create.heading();
    String name = heading.name().unquoted();
    Place place = shelf.placeOf(name);
    View old = schema.view(name).orElse(null);
    boolean table =
        old == null && (schema.table(name).isPresent() || place.owner() != Place.Owner.NOBODY);
    if (!table && old == null) {
      return false;
    } else if (heading.ifExists() == IfExists.KEEP || step.isIn(schema)) {
      return true;
    } else if (table) {
      throw WriteErrors.nameTaken("table", heading.name());
    } else if (heading.ifExists() == IfExists.FAIL) {
      throw WriteErrors.exists("view", heading);
    }
    database.requireChangeable(shelf, name, heading.name().span());
    return false;
  }

  /** Duroc's own rows are written again, which gives them the new columns and checks them. */
  private void alter(SqlStatement.AlterTable alter) {
    String name = alter.table().unquoted();
    Shelf shelf = database.shelfOf(name);
    if (shelf.catalog().schema().table(name).isEmpty()) {
      // It says why there is nothing to alter.
      database.target(name, alter.table().span(), Target.Access.EDIT_ROWS, step);
    }
    SchemaFile schema = shelf.lock(step.caller());
    Declaration old =
        schema.table(name).orElseThrow(() -> WriteErrors.unknownTable(name, List.of()));
    if (step.isIn(schema)) {
      return;
    }
    SchemaFile changed = plus(schema, alter);
    Declaration table = changed.table(name).orElseThrow();
    Place place = shelf.placeOf(old);
    if (place.owner() != Place.Owner.DUROC) {
      if (place.isUsers()) {
        shelf.catalog().table(table);
      }
      shelf.save(changed, step);
      return;
    }
    Target before = database.target(name, alter.table().span(), Target.Access.EDIT_ROWS, step);
    List<Integer> kept = IntStream.range(0, old.columns().size()).boxed().toList();
    Target after = new Target(shelf, table, before.place());
    try (TableWriter writer = database.open(after, TableWriter.Mode.OVERWRITE, step)) {
      Rows rows = before.rows(step);
      Function<@Nullable Object[], @Nullable String[]> toRow =
          writer.cells().fields().fromOwn(rows.types());
      rows.forEach(
          values -> {
            @Nullable String[] row = toRow.apply(values);
            writer.cells().complete(row, kept, step);
            writer.write(row);
          });
      shelf.saveAfter(() -> database.commit(writer), changed, step);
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
  private boolean exists(SqlStatement.Drop drop, Token token) {
    String name = token.unquoted();
    Shelf shelf = database.shelfOf(name);
    SchemaFile schema = shelf.catalog().schema();
    Place place = shelf.placeOf(name);
    if (!schema.names().contains(name) && place.owner() == Place.Owner.NOBODY) {
      if (drop.ifExists()) {
        return false;
      }
      throw WriteErrors.unknownTable(name, step.caller().sql().namespace().tableNames())
          .diagnostic()
          .at(token.span())
          .fix("write `IF EXISTS` to let it be missing")
          .toException();
    } else if (schema.view(name).isPresent() != drop.view()) {
      throw WriteErrors.wrongKind(token, drop.view());
    } else if (!schema.names().contains(name)) {
      Diagnostic stays = WriteErrors.fileStays(token, place.path().seenFrom(shelf.root()));
      if (!drop.ifExists()) {
        throw stays.toException();
      }
      step.caller().warn(stays.asWarning());
      return false;
    }
    database.requireChangeable(shelf, name, token.span());
    return true;
  }

  private void drop(Token token) {
    String name = token.unquoted();
    Shelf shelf = database.shelfOf(name);
    SchemaFile schema = shelf.lock(step.caller());
    Declaration table = schema.table(name).orElse(null);
    if (table != null) {
      Place place = shelf.placeOf(table);
      if (shelf.isManaged(table, place)) {
        shelf.deleteFolder(place);
      } else if (place.owner() == Place.Owner.DUROC && !schema.isExternal(name)) {
        step.caller().warn(WriteErrors.rowsStay(token, place.path().seenFrom(shelf.root())));
      }
    }
    shelf.save(schema.without(name), step);
  }
}
