package dev.duroc.database;

import static java.util.Objects.requireNonNull;

import dev.duroc.catalog.Declaration;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.sql.Query;
import dev.duroc.sqltext.Tokens;
import dev.duroc.statement.DerivedColumns;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.SqlStatement.Heading;
import dev.duroc.statement.SqlStatement.IfExists;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One CREATE TABLE. It makes a folder for the rows, unless there are files of the table's name or
 * at its LOCATION, which it then only describes.
 */
final class TableCreation {
  private final Database database;
  private final Step step;
  private final Heading heading;
  private final String name;
  private final Shelf shelf;

  TableCreation(Database database, Heading heading, Step step) {
    this.database = database;
    this.step = step;
    this.heading = heading;
    name = heading.name().unquoted();
    shelf = database.shelf(heading.temporary());
  }

  long create(SqlStatement.CreateTable create) {
    return create(create.declaration(), create.declaration().body().text(), null);
  }

  long create(SqlStatement.CreateTableLoad create) {
    Declaration table = create.declaration();
    return create(table, table.body().text(), step.rows(step.caller().load(create.load(), table)));
  }

  long create(SqlStatement.CreateTableAs create) {
    Query query = step.caller().sql().prepare(create.query());
    String body = DerivedColumns.body(create, query);
    return create(declare(body), body, step.rows(query, step.argumentsIn(create.query())));
  }

  /** A mistake lies in the statement, not in the declaration that Duroc wrote for it. */
  private Declaration declare(String body) {
    try {
      Declaration table =
          Declaration.parse(heading.name(), new Tokens(new Source(SchemaFile.NAME, body).whole()));
      table.requireReadable();
      return table;
    } catch (DurocException e) {
      throw e.diagnostic().at(step.text()).toException();
    }
  }

  private long create(Declaration wanted, String body, @Nullable Rows rows) {
    wanted.requireReadable();
    if (!shelf.isLasting() && wanted.location() != null) {
      throw Diagnostic.unsupported("LOCATION for a temporary table").toException();
    } else if (isSettledByUsersFile(wanted, rows != null)) {
      return 0;
    }
    SchemaFile schema = shelf.lock(step.caller());
    if (schema.view(name).isPresent()) {
      throw WriteErrors.nameTaken("view", heading.name());
    }
    Declaration old = schema.table(name).orElse(null);
    Target target = new Target(shelf, wanted, shelf.placeOf(wanted));
    if (old != null && !isOnlyDeclared(old, target)) {
      if (heading.ifExists() != IfExists.REPLACE) {
        keepOrFail(schema, target.place());
        return 0;
      } else if (!Objects.equals(old.location(), wanted.location())) {
        throw WriteErrors.cannotMove(heading.name());
      }
      database.requireChangeable(shelf, name, heading.name().span());
    }
    return define(schema, old, target, body, rows);
  }

  private long define(
      SchemaFile schema,
      @Nullable Declaration old,
      Target target,
      String body,
      @Nullable Rows rows) {
    Place place = target.place();
    boolean replacesRows = old != null && place.owner() == Place.Owner.DUROC && !heading.external();
    if (place.owner() == Place.Owner.NOBODY
        || (replacesRows && shelf.isManaged(requireNonNull(old), place))) {
      long count = fill(target, rows, schema.defining(name, heading.declaring(body)));
      database.noteCreated(shelf, name);
      return count;
    } else if (replacesRows) {
      throw WriteErrors.notItsOwnRows(heading.name(), place.path().seenFrom(shelf.root()));
    } else if (rows == null) {
      shelf.catalog().table(target.table());
      // A folder of Duroc's that was there before is not this table's to delete.
      Heading declared = place.owner() == Place.Owner.DUROC ? heading.asExternal() : heading;
      shelf.save(schema.defining(name, declared.declaring(body)), step);
    } else if (heading.ifExists() != IfExists.KEEP) {
      throw WriteErrors.inTheWay(target.table(), place.path().seenFrom(shelf.root()));
    }
    return 0;
  }

  /**
   * Deals with a statement that a file of the user's leaves nothing to write for. That needs no
   * lock, which would be a new file in their folder.
   */
  private boolean isSettledByUsersFile(Declaration wanted, boolean hasRows) {
    Place place = shelf.placeOf(wanted);
    SchemaFile schema = shelf.catalog().schema();
    if (place.owner() != Place.Owner.USER || schema.view(name).isPresent()) {
      return false;
    }
    if (schema.table(name).isPresent() && heading.ifExists() != IfExists.REPLACE) {
      keepOrFail(schema, place);
      return true;
    } else if (!hasRows) {
      shelf.catalog().table(wanted);
    } else if (heading.ifExists() != IfExists.KEEP) {
      throw WriteErrors.inTheWay(wanted, place.path().seenFrom(shelf.root()));
    }
    return hasRows;
  }

  /**
   * Whether the table is declared as it is wanted, and has no folder yet. That is so before {@code
   * schema.sql} is first run, and after a crash in the middle of CREATE.
   */
  private boolean isOnlyDeclared(Declaration old, Target target) {
    return target.place().owner() == Place.Owner.NOBODY
        && shelf.storage().find(target.place().path()).isEmpty()
        && Tokens.areAlike(old.body(), target.table().body());
  }

  /** In {@code schema.sql}, a CREATE that describes the user's files is that very declaration. */
  private void keepOrFail(SchemaFile schema, Place place) {
    boolean isTheDeclaration = step.isIn(schema) && place.owner() != Place.Owner.DUROC;
    if (heading.ifExists() != IfExists.KEEP && !isTheDeclaration) {
      throw WriteErrors.exists("table", heading);
    }
  }

  /**
   * A new table is declared before its folder appears, so that whatever a crash leaves can be
   * created again or dropped.
   */
  private long fill(Target target, @Nullable Rows rows, SchemaFile changed) {
    Place place = target.place();
    boolean located = target.table().location() != null;
    boolean makesFolder = located && shelf.storage().find(place.path()).isEmpty();
    long count = 0;
    if (rows == null && located && place.owner() == Place.Owner.NOBODY) {
      // As in Hive, the files may be put there later.
      shelf.storage().makeDirectories(place.path());
      shelf.save(changed, step);
    } else {
      count = write(target, rows, changed);
    }
    if (makesFolder && !heading.external()) {
      shelf.markAsMadeFor(target.table(), place);
    }
    return count;
  }

  private long write(Target target, @Nullable Rows rows, SchemaFile changed) {
    try (TableWriter writer = database.open(target, TableWriter.Mode.OVERWRITE, step)) {
      long count =
          rows == null
              ? 0
              : writer.write(rows, IntStream.range(0, rows.types().size()).boxed().toList(), step);
      if (target.place().owner() == Place.Owner.NOBODY) {
        shelf.save(changed, step);
        database.commit(writer);
      } else {
        shelf.saveAfter(() -> database.commit(writer), changed, step);
      }
      return count;
    }
  }
}
