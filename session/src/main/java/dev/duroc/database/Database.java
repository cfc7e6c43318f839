package dev.duroc.database;

import static com.google.common.base.Preconditions.checkArgument;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.storage.table.SnapshotInputFiles;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/**
 * The persistent and temporary tables of one session. Not thread-safe.
 *
 * <p>Each statement is atomic. Statements that only insert VALUES are batched, with the data
 * directory locked, and written together; so call {@link #flush} before anything else reads a
 * table, and {@link #finishScript} before telling the user that a statement has run.
 */
public final class Database implements AutoCloseable {
  private final TableStore persistent;
  private final boolean hasDirectory;
  private final Map<String, TableWriter> pendingWriters =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<FilePath, TableWriter.CachedConstraints> constraintCache =
      new ConcurrentHashMap<>();
  private final TemporaryTableStore temporary = new TemporaryTableStore();
  private final CurrentDatabase current = new CurrentDatabase();
  private boolean changedSinceCommit;

  /** Opens the tables in {@code data}. Unless {@code hasDirectory}, only temporary tables exist. */
  public Database(
      Storage storage,
      FilePath data,
      boolean hasDirectory,
      Supplier<Map<String, String>> settings) {
    DataDirectory directory =
        hasDirectory ? new StorageDataDirectory(storage, data, settings) : DataDirectory.EMPTY;
    this.persistent = new TableStore(new Catalog(directory), storage, data, /* persistent= */ true);
    this.hasDirectory = hasDirectory;
  }

  public Namespace namespace(Namespace.Aliases aliases, Namespace.Scripts scripts) {
    return new Namespace(persistent.catalog(), temporary.catalog(), aliases, scripts);
  }

  public boolean hasTemporaryTables() {
    return !temporary.catalog().schema().names().isEmpty();
  }

  /**
   * Invalidates the column types that were inferred from samples; see {@link
   * Catalog#invalidateSampledTypes}.
   */
  public boolean invalidateSampledTypes() {
    return persistent.catalog().invalidateSampledTypes();
  }

  /** The input files for one run of the engine. */
  public InputFiles inputs() {
    return temporary.combineWith(new SnapshotInputFiles(persistent.storage()));
  }

  /**
   * Executes any statement other than a query statement, and returns the number of rows written or
   * deleted.
   */
  public long execute(ParsedStatement parsed, StatementHost host) {
    SqlStatement statement = parsed.statement();
    StatementContext context = new StatementContext(parsed.span(), host);
    if (statement instanceof SqlStatement.InsertValues insert && isBatchable(insert, parsed)) {
      return writerOf(insert.table(), context).write(insert, context);
    } else if (statement instanceof SqlStatement.Dml) {
      return runUnbatched(() -> new DmlExecutor(this, context).run(parsed));
    } else if (statement instanceof SqlStatement.Ddl ddl) {
      long count = runUnbatched(() -> new DdlExecutor(this, context).run(ddl));
      changedSinceCommit = true;
      return count;
    } else if (statement instanceof SqlStatement.Commit) {
      commit();
    } else if (statement instanceof SqlStatement.Rollback) {
      rollback();
    } else if (statement instanceof SqlStatement.DropDatabase drop) {
      dropDatabase(drop, context);
    } else if (statement instanceof SqlStatement.Use use) {
      flush();
      current.use(use, persistent);
    } else {
      checkArgument(statement instanceof SqlStatement.Ignored, "nothing runs %s", statement);
    }
    return 0;
  }

  /** Inserts the rows of a plan into a table, matching fields to columns by name. */
  public long insert(String table, Span span, RelNode plan, StatementHost host) {
    return runUnbatched(
        () ->
            new DmlExecutor(this, new StatementContext(span, host))
                .insertByName(table, span, plan));
  }

  /** Flushes, and marks the point that a {@link #rollback} would have to return to. */
  public void commit() {
    flush();
    changedSinceCommit = false;
  }

  /** Fails if anything has changed since the last commit, because changes cannot be undone. */
  public void rollback() {
    flush();
    if (changedSinceCommit) {
      changedSinceCommit = false;
      throw WriteErrors.cannotRollBack();
    }
  }

  /** Writes the pending rows and releases the lock, so that other sessions can write. */
  public void flush() {
    try {
      // These rows belong to statements that have already succeeded.
      Cancellation.runDeferring(() -> pendingWriters.values().forEach(this::commit));
    } finally {
      try {
        pendingWriters.values().forEach(TableWriter::close);
      } finally {
        pendingWriters.clear();
        persistent.unlock();
      }
    }
  }

  /**
   * Flushes at the end of a script. Pending rows that only this session can read may stay pending.
   */
  public void finishScript() {
    if (pendingWriters.values().stream().allMatch(TableWriter::canStayPending)) {
      pendingWriters.values().forEach(writer -> writer.valuesEvaluator().clearCachedDefaults());
      persistent.unlock();
    } else {
      flush();
    }
  }

  /** Deletes the temporary tables. May be called from any thread. */
  @Override
  public void close() {
    constraintCache.values().forEach(cached -> cached.constraints().close());
    temporary.close();
  }

  TableStore persistent() {
    return persistent;
  }

  /** The store in which a new table is created. */
  TableStore storeFor(boolean isTemporary) {
    persistent.storage().accessControl().checkWritable();
    return isTemporary || !hasDirectory ? temporary.store() : persistent;
  }

  /** The store that holds the table or view with this name, if there is one. */
  TableStore storeOf(String name) {
    return storeFor(temporary.catalog().schema().names().contains(name));
  }

  WriteTarget target(String name, Span span, WriteTarget.Access access, StatementContext context) {
    WriteTarget target = WriteTarget.named(name, span, access, storeOf(name), context);
    requireChangeable(target.store(), name, span);
    return target;
  }

  /** Fails if, after USE, the name refers to another database's table. */
  void requireChangeable(TableStore store, String name, Span span) {
    if (store.isPersistent()) {
      current.requireContains(name, span);
    }
  }

  void recordCreated(TableStore store, String name) {
    if (store.isPersistent()) {
      current.add(name);
    }
  }

  TableWriter open(WriteTarget target, TableWriter.Mode mode, StatementContext context) {
    return new TableWriter(target, mode, constraintCache.remove(target.location().path()), context);
  }

  void commit(TableWriter writer) {
    changedSinceCommit = true;
    writer
        .commit()
        .ifPresent(cached -> constraintCache.put(writer.target().location().path(), cached));
  }

  private TableWriter writerOf(SqlToken table, StatementContext context) {
    TableWriter writer = pendingWriters.get(table.unquoted());
    if (writer == null) {
      WriteTarget target =
          target(table.unquoted(), table.span(), WriteTarget.Access.ADD_FILES, context);
      if (pendingWriters.values().stream()
          .anyMatch(it -> it.target().location().equals(target.location()))) {
        // Two tables share a LOCATION.
        flush();
        return writerOf(table, context);
      }
      writer = open(target, TableWriter.Mode.APPEND, context);
      pendingWriters.put(table.unquoted(), writer);
    }
    return writer;
  }

  private void dropDatabase(SqlStatement.DropDatabase drop, StatementContext context) {
    if (!QualifiedNames.isDataDirectory(drop.name().unquoted())) {
      if (!drop.ifExists()) {
        context.host().warn(WriteErrors.nothingDropped(context.text()));
      }
    } else if (!persistent.catalog().tableNames().isEmpty()) {
      throw WriteErrors.cannotDropDirectory(drop.name());
    }
  }

  private long runUnbatched(LongSupplier statement) {
    flush();
    try {
      return statement.getAsLong();
    } finally {
      persistent.unlock();
    }
  }

  /**
   * Whether an INSERT can be batched. An INSERT with a subquery cannot, because the subquery must
   * see the earlier rows.
   */
  private static boolean isBatchable(SqlStatement.InsertValues insert, ParsedStatement parsed) {
    return !insert.overwrite() && parsed.index().tablesIn(parsed.span()).size() == 1;
  }
}
