package dev.duroc.database;

import static com.google.common.base.Preconditions.checkArgument;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sqltext.Token;
import dev.duroc.statement.Cell;
import dev.duroc.statement.SqlStatement;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Inputs;
import dev.duroc.storage.Snapshots;
import dev.duroc.storage.Storage;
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
  private final Shelf lasting;
  private final boolean hasDirectory;
  private final Map<String, TableWriter> waiting = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<FilePath, TableWriter.Memory> memories = new ConcurrentHashMap<>();
  private final TemporaryShelf temporary = new TemporaryShelf();
  private final CurrentDatabase current = new CurrentDatabase();
  private boolean changedSinceCommit;

  /** The tables in {@code data}. Unless {@code hasDirectory} there are only temporary ones. */
  public Database(
      Storage storage,
      FilePath data,
      boolean hasDirectory,
      Supplier<Map<String, String>> settings) {
    DataDirectory directory =
        hasDirectory ? new TableDirectory(storage, data, settings) : DataDirectory.EMPTY;
    this.lasting = new Shelf(new Catalog(directory), storage, data, /* lasting= */ true);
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
  public Inputs inputs() {
    return temporary.addedTo(new Snapshots(lasting.storage()));
  }

  /** Runs any statement but a question, and says how many rows it wrote or deleted. */
  public long execute(SqlStatement statement, Span text, Caller caller) {
    Step step = new Step(text, caller);
    if (statement instanceof SqlStatement.InsertValues insert && mayWait(insert)) {
      return writerOf(insert.table(), step).write(insert, step);
    } else if (statement instanceof SqlStatement.Change change) {
      return alone(() -> new Changes(this, step).run(change));
    } else if (statement instanceof SqlStatement.Definition definition) {
      long count = alone(() -> new Definitions(this, step).run(definition));
      changedSinceCommit = true;
      return count;
    } else if (statement instanceof SqlStatement.Commit) {
      commit();
    } else if (statement instanceof SqlStatement.Rollback) {
      rollback();
    } else if (statement instanceof SqlStatement.DropDatabase drop) {
      dropDatabase(drop, step);
    } else if (statement instanceof SqlStatement.Use use) {
      flush();
      current.use(use, lasting);
    } else {
      checkArgument(statement instanceof SqlStatement.Ignored, "nothing runs %s", statement);
    }
    return 0;
  }

  /** Adds the rows of a plan to a table, each field to the column of its name. */
  public long insert(String table, Span mention, RelNode plan, Caller caller) {
    return alone(
        () -> new Changes(this, new Step(mention, caller)).insertByName(table, mention, plan));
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
      waiting.values().forEach(writer -> writer.cells().forgetDefaults());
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

  Shelf lasting() {
    return lasting;
  }

  /** Where a new table goes. */
  Shelf shelf(boolean isTemporary) {
    lasting.storage().gate().admitWriting();
    return isTemporary || !hasDirectory ? temporary.shelf() : lasting;
  }

  /** Where a table or a view of that name is, if it is anywhere. */
  Shelf shelfOf(String name) {
    return shelf(temporary.catalog().schema().names().contains(name));
  }

  Target target(String name, Span mention, Target.Access access, Step step) {
    Target target = Target.named(name, mention, access, shelfOf(name), step);
    requireChangeable(target.shelf(), name, mention);
    return target;
  }

  /** Fails if USE has made the name mean another database's table. */
  void requireChangeable(Shelf shelf, String name, Span mention) {
    if (shelf.isLasting()) {
      current.requireHolds(name, mention);
    }
  }

  void noteCreated(Shelf shelf, String name) {
    if (shelf.isLasting()) {
      current.add(name);
    }
  }

  TableWriter open(Target target, TableWriter.Mode mode, Step step) {
    return new TableWriter(target, mode, memories.remove(target.place().path()), step);
  }

  void commit(TableWriter writer) {
    changedSinceCommit = true;
    writer.commit().ifPresent(memory -> memories.put(writer.target().place().path(), memory));
  }

  private TableWriter writerOf(Token table, Step step) {
    TableWriter writer = waiting.get(table.unquoted());
    if (writer == null) {
      Target target = target(table.unquoted(), table.span(), Target.Access.ADD_FILES, step);
      if (waiting.values().stream().anyMatch(it -> it.target().place().equals(target.place()))) {
        // Two tables have one LOCATION.
        flush();
        return writerOf(table, step);
      }
      writer = open(target, TableWriter.Mode.APPEND, step);
      waiting.put(table.unquoted(), writer);
    }
    return writer;
  }

  private void dropDatabase(SqlStatement.DropDatabase drop, Step step) {
    if (!QualifiedNames.isDataDirectory(drop.name().unquoted())) {
      if (!drop.ifExists()) {
        step.caller().warn(WriteErrors.nothingDropped(step.text()));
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
            .filter(Cell.Computed.class::isInstance)
            .flatMap(cell -> Token.scan(cell.span()).stream())
            .noneMatch(token -> token.is("SELECT", "TABLE"));
  }
}
