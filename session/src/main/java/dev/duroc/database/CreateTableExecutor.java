package dev.duroc.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.Header;
import dev.duroc.sqlparser.tree.SqlStatement.IfExists;
import dev.duroc.statement.DerivedColumns;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Executes one CREATE TABLE. It creates a folder for the rows, unless files already exist under the
 * table's name or at its LOCATION, in which case the statement only describes them.
 */
final class CreateTableExecutor {
  private final Database database;
  private final StatementContext context;
  private final Header header;
  private final String name;
  private final TableStore store;

  CreateTableExecutor(Database database, Header header, StatementContext context) {
    this.database = database;
    this.context = context;
    this.header = header;
    name = header.name().unquoted();
    store = database.storeFor(header.temporary());
  }

  long create(SqlStatement.CreateTable create) {
    return create(TableDefinition.of(header.name(), create.table()), create.table().span(), null);
  }

  long create(SqlStatement.CreateTableLoad create) {
    TableDefinition table = TableDefinition.of(header.name(), create.table());
    Span name = create.loader();
    FunctionSpec loader =
        name == null
            ? null
            : new FunctionSpec(
                name,
                new Name(name, name.text()),
                ImmutableList.copyOf(
                    Lists.transform(create.arguments(), CreateTableExecutor::toPig)));
    Operator.Load load =
        new Operator.Load(create.path().span(), toPig(create.path()), loader, ImmutableList.of());
    return create(table, table.body(), context.rows(context.host().load(load, table)));
  }

  private static StringLiteral toPig(SqlToken string) {
    return new StringLiteral(string.span(), string.unquoted());
  }

  long create(SqlStatement.CreateTableAs create) {
    PlannedQuery query = context.host().sql().prepare(create.query());
    Span body = DerivedColumns.body(create, query);
    return create(parseGenerated(body), body, context.rows(query));
  }

  /**
   * Parses a generated table body. Errors point at the user's statement, not at the generated
   * declaration.
   */
  private TableDefinition parseGenerated(Span body) {
    try {
      TableDefinition table = TableDefinition.of(header.name(), SqlParser.table(body));
      table.requireReadable();
      return table;
    } catch (DurocException e) {
      throw e.diagnostic().at(context.text()).toException();
    }
  }

  private long create(TableDefinition requested, Span body, @Nullable RowSource rows) {
    requested.requireReadable();
    if (!store.isPersistent() && requested.location() != null) {
      throw Diagnostic.unsupported("LOCATION for a temporary table").toException();
    } else if (handleUserFile(requested, rows != null)) {
      return 0;
    }
    SchemaFile schema = store.lock(context.host());
    if (schema.view(name).isPresent()) {
      throw WriteErrors.nameTaken("view", header.name());
    }
    TableDefinition old = schema.table(name).orElse(null);
    WriteTarget target = new WriteTarget(store, requested, store.locationOf(requested));
    if (old != null && !isOnlyDeclared(old, target)) {
      if (header.ifExists() != IfExists.REPLACE) {
        keepOrFail(schema, target.location());
        return 0;
      } else if (!Objects.equals(old.location(), requested.location())) {
        throw WriteErrors.cannotMove(header.name());
      }
      database.requireChangeable(store, name, header.name().span());
    }
    return define(schema, old, target, body, rows);
  }

  private long define(
      SchemaFile schema,
      @Nullable TableDefinition old,
      WriteTarget target,
      Span body,
      @Nullable RowSource rows) {
    TableLocation location = target.location();
    boolean replacesRows =
        old != null && location.owner() == TableLocation.Owner.DUROC && !header.external();
    if (location.owner() == TableLocation.Owner.NOBODY
        || (replacesRows && store.isManaged(requireNonNull(old), location))) {
      long count = createStorage(target, rows, schema.withDefinition(name, header.toDdl(body)));
      database.recordCreated(store, name);
      return count;
    } else if (replacesRows) {
      throw WriteErrors.rowsNotOwned(header.name(), location.path().relativeTo(store.root()));
    } else if (rows == null) {
      store.catalog().table(target.table());
      // A Duroc folder that already existed must not be deleted with this table.
      Header declared =
          location.owner() == TableLocation.Owner.DUROC ? header.asExternal() : header;
      store.save(schema.withDefinition(name, declared.toDdl(body)), context);
    } else if (header.ifExists() != IfExists.KEEP) {
      throw WriteErrors.locationOccupied(target.table(), location.path().relativeTo(store.root()));
    }
    return 0;
  }

  /**
   * Handles a statement that has nothing to write because the table is a user's file, and returns
   * whether it did. This avoids taking the lock, which would create a file in the user's folder.
   */
  private boolean handleUserFile(TableDefinition requested, boolean hasRows) {
    TableLocation location = store.locationOf(requested);
    SchemaFile schema = store.catalog().schema();
    if (location.owner() != TableLocation.Owner.USER || schema.view(name).isPresent()) {
      return false;
    }
    if (schema.table(name).isPresent() && header.ifExists() != IfExists.REPLACE) {
      keepOrFail(schema, location);
      return true;
    } else if (!hasRows) {
      store.catalog().table(requested);
    } else if (header.ifExists() != IfExists.KEEP) {
      throw WriteErrors.locationOccupied(requested, location.path().relativeTo(store.root()));
    }
    return hasRows;
  }

  /**
   * Whether the table already has the requested declaration but no folder yet. That is the case
   * before {@code schema.sql} is first run, and after a crash during CREATE.
   */
  private boolean isOnlyDeclared(TableDefinition old, WriteTarget target) {
    return target.location().owner() == TableLocation.Owner.NOBODY
        && store.storage().find(target.location().path()).isEmpty()
        && SqlTokenStream.areEquivalent(old.body(), target.table().body());
  }

  /**
   * Fails because the table exists, unless the statement says to keep it. In {@code schema.sql}, a
   * CREATE that describes the user's files is itself the existing declaration, and does not fail.
   */
  private void keepOrFail(SchemaFile schema, TableLocation location) {
    boolean isTheDeclaration =
        context.isIn(schema) && location.owner() != TableLocation.Owner.DUROC;
    if (header.ifExists() != IfExists.KEEP && !isTheDeclaration) {
      throw WriteErrors.exists("table", header);
    }
  }

  /**
   * Creates the table's folder and writes its rows. A new table is declared before its folder
   * appears, so that whatever a crash leaves behind can be created again or dropped.
   */
  private long createStorage(WriteTarget target, @Nullable RowSource rows, SchemaFile changed) {
    TableLocation location = target.location();
    boolean located = target.table().location() != null;
    boolean createsFolder = located && store.storage().find(location.path()).isEmpty();
    long count = 0;
    if (rows == null && located && location.owner() == TableLocation.Owner.NOBODY) {
      // As in Hive, the files may be added later.
      store.storage().makeDirectories(location.path());
      store.save(changed, context);
    } else {
      count = write(target, rows, changed);
    }
    if (createsFolder && !header.external()) {
      store.markOwner(target.table(), location);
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
