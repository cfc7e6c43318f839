package dev.duroc.database;

import static com.google.common.base.Preconditions.checkArgument;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.ValuesItem;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.storage.table.SnapshotInputFiles;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/**
 * The tables of one session, lasting and temporary. It is not safe to use from two threads at once.
 *
 * <p>A statement takes effect in full or not at all. Those that only add rows of VALUES wait, with
 * the data directory locked, to be written together; so call {@link #flush} before anything else
 * reads a table, and {@link #settle} before the user is told that a statement has run.
 */
public final class Database implements AutoCloseable {
  private final TableStore lasting;
  private final boolean hasDirectory;
  private final Map<String, TableWriter> waiting = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<FilePath, TableWriter.Memory> memories = new ConcurrentHashMap<>();
  private final TemporaryTableStore temporary = new TemporaryTableStore();
  private final CurrentDatabase current = new CurrentDatabase();
  private boolean changedSinceCommit;

  /** The tables in {@code data}. Unless {@code hasDirectory} there are only temporary ones. */
  public Database(
      Storage storage,
      FilePath data,
      boolean hasDirectory,
      Supplier<Map<String, String>> settings) {
    DataDirectory directory =
        hasDirectory ? new StorageDataDirectory(storage, data, settings) : DataDirectory.EMPTY;
    this.lasting = new TableStore(new Catalog(directory), storage, data, /* lasting= */ true);
    this.hasDirectory = hasDirectory;
  }

  public Namespace namespace(Namespace.Aliases aliases, Namespace.Scripts scripts) {
    return new Namespace(lasting.catalog(), temporary.catalog(), aliases, scripts);
  }

  public boolean hasTemporaryTables() {
    return !temporary.catalog().schema().names().isEmpty();
  }

  /** See {@link Catalog#doubtGuesses}. */
  public boolean doubtGuesses() {
    return lasting.catalog().doubtGuesses();
  }

  /** The files for one run of the engine. */
  public InputFiles inputs() {
    return temporary.addedTo(new SnapshotInputFiles(lasting.storage()));
  }

  /** Runs any statement but a question, and says how many rows it wrote or deleted. */
  public long execute(SqlStatement statement, Span text, StatementHost host) {
    StatementContext context = new StatementContext(text, host);
    if (statement instanceof SqlStatement.InsertValues insert && mayWait(insert)) {
      return writerOf(insert.table(), context).write(insert, context);
    } else if (statement instanceof SqlStatement.Change change) {
      return alone(() -> new DmlExecutor(this, context).run(change));
    } else if (statement instanceof SqlStatement.Definition definition) {
      long count = alone(() -> new DdlExecutor(this, context).run(definition));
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
      current.use(use, lasting);
    } else {
      checkArgument(statement instanceof SqlStatement.Ignored, "nothing runs %s", statement);
    }
    return 0;
  }

  /** Adds the rows of a plan to a table, each field to the column of its name. */
  public long insert(String table, Span mention, RelNode plan, StatementHost host) {
    return alone(
        () ->
            new DmlExecutor(this, new StatementContext(mention, host))
                .insertByName(table, mention, plan));
  }

  /** Marks the point that a {@link #rollback} would have to go back to. */
  public void commit() {
    flush();
    changedSinceCommit = false;
  }

  /** Fails if there is anything to undo, because nothing can be undone. */
  public void rollback() {
    flush();
    if (changedSinceCommit) {
      changedSinceCommit = false;
      throw WriteErrors.cannotRollBack();
    }
  }

  /** Writes the rows that are waiting, and lets other sessions write. */
  public void flush() {
    try {
      waiting.values().forEach(this::commit);
    } finally {
      try {
        waiting.values().forEach(TableWriter::close);
      } finally {
        waiting.clear();
        lasting.unlock();
      }
    }
  }

  /** Does what is owed at the end of a script. Rows that only this session can read may wait on. */
  public void settle() {
    if (waiting.values().stream().allMatch(TableWriter::mayOutlastScript)) {
      waiting.values().forEach(writer -> writer.valuesEvaluator().forgetDefaults());
      lasting.unlock();
    } else {
      flush();
    }
  }

  /** Deletes the temporary tables. Any thread may call it. */
  @Override
  public void close() {
    memories.values().forEach(memory -> memory.constraints().close());
    temporary.close();
  }

  TableStore lasting() {
    return lasting;
  }

  /** Where a new table goes. */
  TableStore shelf(boolean isTemporary) {
    lasting.storage().accessControl().admitWriting();
    return isTemporary || !hasDirectory ? temporary.store() : lasting;
  }

  /** Where a table or a view of that name is, if it is anywhere. */
  TableStore shelfOf(String name) {
    return shelf(temporary.catalog().schema().names().contains(name));
  }

  WriteTarget target(
      String name, Span mention, WriteTarget.Access access, StatementContext context) {
    WriteTarget target = WriteTarget.named(name, mention, access, shelfOf(name), context);
    requireChangeable(target.store(), name, mention);
    return target;
  }

  /** Fails if USE has made the name mean another database's table. */
  void requireChangeable(TableStore store, String name, Span mention) {
    if (store.isLasting()) {
      current.requireHolds(name, mention);
    }
  }

  void noteCreated(TableStore store, String name) {
    if (store.isLasting()) {
      current.add(name);
    }
  }

  TableWriter open(WriteTarget target, TableWriter.Mode mode, StatementContext context) {
    return new TableWriter(target, mode, memories.remove(target.location().path()), context);
  }

  void commit(TableWriter writer) {
    changedSinceCommit = true;
    writer.commit().ifPresent(memory -> memories.put(writer.target().location().path(), memory));
  }

  private TableWriter writerOf(SqlToken table, StatementContext context) {
    TableWriter writer = waiting.get(table.unquoted());
    if (writer == null) {
      WriteTarget target =
          target(table.unquoted(), table.span(), WriteTarget.Access.ADD_FILES, context);
      if (waiting.values().stream()
          .anyMatch(it -> it.target().location().equals(target.location()))) {
        // Two tables have one LOCATION.
        flush();
        return writerOf(table, context);
      }
      writer = open(target, TableWriter.Mode.APPEND, context);
      waiting.put(table.unquoted(), writer);
    }
    return writer;
  }

  private void dropDatabase(SqlStatement.DropDatabase drop, StatementContext context) {
    if (!QualifiedNames.isDataDirectory(drop.name().unquoted())) {
      if (!drop.ifExists()) {
        context.host().warn(WriteErrors.nothingDropped(context.text()));
      }
    } else if (!lasting.catalog().tableNames().isEmpty()) {
      throw WriteErrors.cannotDropDirectory(drop.name());
    }
  }

  private long alone(LongSupplier statement) {
    flush();
    try {
      return statement.getAsLong();
    } finally {
      lasting.unlock();
    }
  }

  /** A subquery must see the rows before it. */
  private static boolean mayWait(SqlStatement.InsertValues insert) {
    return !insert.overwrite()
        && insert.rows().stream()
            .flatMap(List::stream)
            .filter(ValuesItem.Computed.class::isInstance)
            .flatMap(item -> SqlToken.scan(item.span()).stream())
            .noneMatch(token -> token.is("SELECT", "TABLE"));
  }
}
