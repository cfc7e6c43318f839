package dev.duroc.database;

import static java.util.Objects.requireNonNull;

import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.SqlTokenStream;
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
final class CreateTableExecutor {
  private final Database database;
  private final StatementContext context;
  private final Heading heading;
  private final String name;
  private final TableStore store;

  CreateTableExecutor(Database database, Heading heading, StatementContext context) {
    this.database = database;
    this.context = context;
    this.heading = heading;
    name = heading.name().unquoted();
    store = database.shelf(heading.temporary());
  }

  long create(SqlStatement.CreateTable create) {
    return create(create.definition(), create.definition().body().text(), null);
  }

  long create(SqlStatement.CreateTableLoad create) {
    TableDefinition table = create.definition();
    return create(
        table, table.body().text(), context.rows(context.host().load(create.load(), table)));
  }

  long create(SqlStatement.CreateTableAs create) {
    PlannedQuery query = context.host().sql().prepare(create.query());
    String body = DerivedColumns.body(create, query);
    return create(declare(body), body, context.rows(query, context.argumentsIn(create.query())));
  }

  /** A mistake lies in the statement, not in the declaration that Duroc wrote for it. */
  private TableDefinition declare(String body) {
    try {
      TableDefinition table =
          TableDefinition.parse(
              heading.name(), new SqlTokenStream(new Source(SchemaFile.NAME, body).whole()));
      table.requireReadable();
      return table;
    } catch (DurocException e) {
      throw e.diagnostic().at(context.text()).toException();
    }
  }

  private long create(TableDefinition wanted, String body, @Nullable RowSource rows) {
    wanted.requireReadable();
    if (!store.isLasting() && wanted.location() != null) {
      throw Diagnostic.unsupported("LOCATION for a temporary table").toException();
    } else if (isSettledByUsersFile(wanted, rows != null)) {
      return 0;
    }
    SchemaFile schema = store.lock(context.host());
    if (schema.view(name).isPresent()) {
      throw WriteErrors.nameTaken("view", heading.name());
    }
    TableDefinition old = schema.table(name).orElse(null);
    WriteTarget target = new WriteTarget(store, wanted, store.placeOf(wanted));
    if (old != null && !isOnlyDeclared(old, target)) {
      if (heading.ifExists() != IfExists.REPLACE) {
        keepOrFail(schema, target.location());
        return 0;
      } else if (!Objects.equals(old.location(), wanted.location())) {
        throw WriteErrors.cannotMove(heading.name());
      }
      database.requireChangeable(store, name, heading.name().span());
    }
    return define(schema, old, target, body, rows);
  }

  private long define(
      SchemaFile schema,
      @Nullable TableDefinition old,
      WriteTarget target,
      String body,
      @Nullable RowSource rows) {
    TableLocation location = target.location();
    boolean replacesRows =
        old != null && location.owner() == TableLocation.Owner.DUROC && !heading.external();
    if (location.owner() == TableLocation.Owner.NOBODY
        || (replacesRows && store.isManaged(requireNonNull(old), location))) {
      long count = fill(target, rows, schema.defining(name, heading.declaring(body)));
      database.noteCreated(store, name);
      return count;
    } else if (replacesRows) {
      throw WriteErrors.notItsOwnRows(heading.name(), location.path().seenFrom(store.root()));
    } else if (rows == null) {
      store.catalog().table(target.table());
      // A folder of Duroc's that was there before is not this table's to delete.
      Heading declared =
          location.owner() == TableLocation.Owner.DUROC ? heading.asExternal() : heading;
      store.save(schema.defining(name, declared.declaring(body)), context);
    } else if (heading.ifExists() != IfExists.KEEP) {
      throw WriteErrors.inTheWay(target.table(), location.path().seenFrom(store.root()));
    }
    return 0;
  }

  /**
   * Deals with a statement that a file of the user's leaves nothing to write for. That needs no
   * lock, which would be a new file in their folder.
   */
  private boolean isSettledByUsersFile(TableDefinition wanted, boolean hasRows) {
    TableLocation location = store.placeOf(wanted);
    SchemaFile schema = store.catalog().schema();
    if (location.owner() != TableLocation.Owner.USER || schema.view(name).isPresent()) {
      return false;
    }
    if (schema.table(name).isPresent() && heading.ifExists() != IfExists.REPLACE) {
      keepOrFail(schema, location);
      return true;
    } else if (!hasRows) {
      store.catalog().table(wanted);
    } else if (heading.ifExists() != IfExists.KEEP) {
      throw WriteErrors.inTheWay(wanted, location.path().seenFrom(store.root()));
    }
    return hasRows;
  }

  /**
   * Whether the table is declared as it is wanted, and has no folder yet. That is so before {@code
   * schema.sql} is first run, and after a crash in the middle of CREATE.
   */
  private boolean isOnlyDeclared(TableDefinition old, WriteTarget target) {
    return target.location().owner() == TableLocation.Owner.NOBODY
        && store.storage().find(target.location().path()).isEmpty()
        && SqlTokenStream.areAlike(old.body(), target.table().body());
  }

  /** In {@code schema.sql}, a CREATE that describes the user's files is that very declaration. */
  private void keepOrFail(SchemaFile schema, TableLocation location) {
    boolean isTheDeclaration =
        context.isIn(schema) && location.owner() != TableLocation.Owner.DUROC;
    if (heading.ifExists() != IfExists.KEEP && !isTheDeclaration) {
      throw WriteErrors.exists("table", heading);
    }
  }

  /**
   * A new table is declared before its folder appears, so that whatever a crash leaves can be
   * created again or dropped.
   */
  private long fill(WriteTarget target, @Nullable RowSource rows, SchemaFile changed) {
    TableLocation location = target.location();
    boolean located = target.table().location() != null;
    boolean makesFolder = located && store.storage().find(location.path()).isEmpty();
    long count = 0;
    if (rows == null && located && location.owner() == TableLocation.Owner.NOBODY) {
      // As in Hive, the files may be put there later.
      store.storage().makeDirectories(location.path());
      store.save(changed, context);
    } else {
      count = write(target, rows, changed);
    }
    if (makesFolder && !heading.external()) {
      store.markAsMadeFor(target.table(), location);
    }
    return count;
  }

  private long write(WriteTarget target, @Nullable RowSource rows, SchemaFile changed) {
    try (TableWriter writer = database.open(target, TableWriter.Mode.OVERWRITE, context)) {
      long count =
          rows == null
              ? 0
              : writer.write(
                  rows, IntStream.range(0, rows.types().size()).boxed().toList(), context);
      if (target.location().owner() == TableLocation.Owner.NOBODY) {
        store.save(changed, context);
        database.commit(writer);
      } else {
        store.saveAfter(() -> database.commit(writer), changed, context);
      }
      return count;
    }
  }
}
