package dev.duroc.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.dml.DmlResult;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.StatementHost;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.TableStores;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax.Timing;
import dev.duroc.sqlparser.tree.TransactionStatement;
import dev.duroc.sqlparser.tree.TransactionStatement.Isolation;
import dev.duroc.sqlparser.tree.TransactionStatement.Modes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a session's changes are committed or undone, by PostgreSQL's rules.
 *
 * <p>Outside a transaction block each statement commits itself. A run of INSERTs with VALUES is
 * committed together, which a user can tell only by its speed.
 */
public final class TransactionManager {
  private record NamedSavepoint(String name, Transaction.Savepoint state) {}

  /** From BEGIN or, with auto-commit off, from any statement, to COMMIT or ROLLBACK. */
  private static final class Block {
    final List<NamedSavepoint> savepoints = new ArrayList<>();
    Isolation isolation;
    boolean readOnly;

    /**
     * Whether the block began by itself, and has not tried to write. A failure then leaves it
     * usable.
     */
    volatile boolean forgiving;

    boolean hasQueried;

    /** The error for further statements, once one has failed. */
    volatile @Nullable Diagnostic aborted;

    Block(Isolation isolation, boolean readOnly, boolean forgiving) {
      this.isolation = isolation;
      this.readOnly = readOnly;
      this.forgiving = forgiving;
    }
  }

  private final Transaction transaction;
  private final TableStores stores;
  private final SnapshotProvider snapshots;
  private volatile boolean autoCommit = true;
  private volatile Isolation defaultIsolation = Isolation.READ_COMMITTED;
  private volatile boolean readOnlyByDefault;
  private volatile @Nullable Block block;

  TransactionManager(Transaction transaction, TableStores stores, SnapshotProvider snapshots) {
    this.transaction = transaction;
    this.stores = stores;
    this.snapshots = snapshots;
  }

  public boolean isAutoCommit() {
    return autoCommit;
  }

  /** Switches auto-commit on, which commits any open transaction, or off. */
  public void setAutoCommit(boolean on, StatementContext context) {
    boolean commits = on && !autoCommit;
    autoCommit = on;
    if (commits) {
      commit(context);
    }
  }

  /** The characteristics of the open transaction or, if there is none, of the next. */
  public Modes modes() {
    Block open = block;
    return open == null ? defaultModes() : new Modes(open.isolation, open.readOnly);
  }

  public Modes defaultModes() {
    return new Modes(defaultIsolation, readOnlyByDefault);
  }

  /** Sets the characteristics of later transactions. */
  public void setDefaultModes(Modes modes) {
    defaultIsolation = requireNonNullElse(modes.isolation(), defaultIsolation);
    readOnlyByDefault = requireNonNullElse(modes.readOnly(), readOnlyByDefault);
    applyReadOnly();
  }

  /**
   * Like {@link #setDefaultModes}, as JDBC does it: between transactions, or in one that began by
   * itself and has only read.
   */
  public void setConnectionModes(Modes modes) {
    Block open = block;
    if (open != null && !(open.forgiving && open.savepoints.isEmpty())) {
      throw Diagnostic.error(ErrorCode.ACTIVE_TRANSACTION, "a transaction is open")
          .because("its isolation level and whether it is read-only cannot change now")
          .fix("commit it or roll it back first")
          .toException();
    } else if (open != null) {
      end();
    }
    setDefaultModes(modes);
  }

  /** Whether a transaction is open that has changed something. */
  public boolean hasUncommittedChanges() {
    return block != null
        && stores.persistent().filter(store -> store.isWriting() && store.hasChanges()).isPresent();
  }

  /**
   * Commits the open transaction, if there is one. One that has failed is rolled back, with an
   * error.
   */
  public void commit(StatementContext context) {
    Block open = block;
    try {
      Diagnostic aborted = open == null ? null : open.aborted;
      if (aborted != null) {
        throw Diagnostic.error(aborted.code(), "nothing was committed")
            .because(requireNonNull(aborted.cause()))
            .fix("the transaction has been rolled back; run it again")
            .toException();
      }
      transaction.verifyDeferred(context);
      commitChanges(context.host());
    } finally {
      end();
    }
  }

  /** Rolls back the open transaction, if there is one. */
  public void rollback() {
    end();
  }

  /**
   * Rolls back a transaction that holds the lock and has been idle. It stays aborted until its
   * client ends it.
   */
  public void timeOut(Duration idle) {
    Block open = block;
    if (open != null) {
      open.aborted =
          Diagnostic.error(ErrorCode.TRANSACTION_TIMEOUT, "the transaction has been rolled back")
              .because(
                  "it had written, and was then idle for "
                      + idle.toSeconds()
                      + " s while other writers could have waited")
              .fix("end it with ROLLBACK, and run it again");
      open.savepoints.clear();
      transaction.rollback();
    }
  }

  /**
   * Returns an action that aborts the open transaction, for a result that fails while it is read.
   * Any thread may run it.
   */
  public Consumer<DurocException> aborter() {
    Block open = block;
    return failure -> markAborted(open, failure);
  }

  boolean isIdle() {
    Block open = block;
    return open == null
        || (open.forgiving
            && open.savepoints.isEmpty()
            && open.isolation == Isolation.READ_COMMITTED);
  }

  void beforeStatement(boolean opensBlock) {
    if (block == null && !autoCommit && opensBlock) {
      begin(/* forgiving= */ true);
    }
    Block open = block;
    Diagnostic aborted = open == null ? null : open.aborted;
    if (aborted != null) {
      throw aborted.toException();
    }
  }

  /** Notes that a query starts, and returns whether it must see what earlier queries saw. */
  boolean startQuery() {
    Block open = block;
    if (open != null) {
      open.hasQueried = true;
    }
    return open != null && open.isolation != Isolation.READ_COMMITTED;
  }

  /** Runs a statement that writes. If it fails, nothing of it remains. */
  DmlResult write(StatementContext context, boolean joinsBatch, Supplier<DmlResult> statement) {
    Block open = block;
    if (open != null) {
      open.forgiving = false;
      open.hasQueried = true;
    }
    Transaction.Savepoint start = transaction.savepoint();
    DmlResult result;
    try {
      result = statement.get();
      if (open == null) {
        transaction.verifyDeferred(context);
      }
    } catch (RuntimeException | Error e) {
      transaction.rollbackTo(start);
      throw e;
    }
    if (open == null && !joinsBatch) {
      commitChanges(context.host());
    } else {
      transaction.collectGarbage(
          open == null ? List.of() : Lists.transform(open.savepoints, NamedSavepoint::state));
    }
    return result;
  }

  /**
   * Commits what statements outside a block have written. They have succeeded, so this cannot be
   * cancelled.
   */
  void endBatch(StatementHost host) {
    if (block == null && stores.all().stream().anyMatch(TableStore::isWriting)) {
      commitChanges(host);
    }
  }

  /**
   * Takes the write lock for the rest of the open transaction, as FOR UPDATE and LOCK TABLE ask.
   */
  void lock(StatementHost host) {
    Block open = block;
    // A session that can never write has nothing to protect.
    if (open != null
        && stores.persistent().isPresent()
        && (open.readOnly || stores.disk().accessControl().isWritable())) {
      open.forgiving = false;
      stores.lock(stores.catalog().defaultSchema(), host);
    }
  }

  void abort(DurocException failure) {
    Block open = block;
    markAborted(open, failure);
    if (open != null && open.aborted != null && open.savepoints.isEmpty()) {
      // Nothing can save it, so other writers need not wait for its ROLLBACK.
      transaction.rollback();
    }
  }

  void execute(TransactionStatement statement, StatementContext context) {
    if (statement instanceof TransactionStatement.End end) {
      finish(end, context);
      return;
    } else if (statement instanceof TransactionStatement.RollbackTo rollback) {
      rollbackTo(rollback.name());
      return;
    }
    beforeStatement(/* opensBlock= */ !(statement instanceof TransactionStatement.Begin));
    if (statement instanceof TransactionStatement.Begin begin) {
      begin(begin, context);
    } else if (statement instanceof TransactionStatement.Savepoint savepoint) {
      requireBlock("SAVEPOINT")
          .savepoints
          .add(new NamedSavepoint(savepoint.name().unquoted(), transaction.savepoint()));
    } else if (statement instanceof TransactionStatement.Release release) {
      List<NamedSavepoint> savepoints = requireBlock("RELEASE").savepoints;
      savepoints.subList(indexOf(release.name(), savepoints), savepoints.size()).clear();
    } else if (statement instanceof TransactionStatement.SetModes set) {
      if (set.forSession()) {
        setDefaultModes(set.modes());
      } else {
        setModes(set.modes());
      }
    } else if (statement instanceof TransactionStatement.SetConstraints set) {
      setConstraints(set, context);
    } else {
      lock(context.host());
    }
  }

  /** Sets the characteristics of the open transaction. */
  void setModes(Modes modes) {
    Block open = block;
    if (open == null) {
      throw Diagnostic.error(ErrorCode.NO_TRANSACTION, "no transaction is open")
          .fix(
              "write this after BEGIN or, for all later transactions, SET SESSION CHARACTERISTICS AS TRANSACTION")
          .toException();
    }
    Isolation isolation = requireNonNullElse(modes.isolation(), open.isolation);
    boolean readOnly = requireNonNullElse(modes.readOnly(), open.readOnly);
    if ((open.hasQueried || !open.savepoints.isEmpty())
        && (isolation != open.isolation || (open.readOnly && !readOnly))) {
      throw Diagnostic.error(
              ErrorCode.ACTIVE_TRANSACTION, "this must come before the transaction's first query")
          .toException();
    }
    stores.flush();
    open.isolation = isolation;
    open.readOnly = readOnly;
    applyReadOnly();
  }

  private void begin(TransactionStatement.Begin begin, StatementContext context) {
    Block open = block;
    if (open == null) {
      begin(/* forgiving= */ false);
    } else if (open.forgiving) {
      open.forgiving = false;
    } else {
      context.host().warn(Diagnostic.warning("a transaction is already open").at(context.text()));
    }
    setModes(begin.modes());
    if (begin.locks()) {
      lock(context.host());
    }
  }

  private void begin(boolean forgiving) {
    block = new Block(defaultIsolation, readOnlyByDefault, forgiving);
  }

  private void finish(TransactionStatement.End end, StatementContext context) {
    Modes modes = modes();
    if (block == null && autoCommit && end.chain()) {
      requireBlock("AND CHAIN");
    } else if (block == null && autoCommit && !end.commit()) {
      context
          .host()
          .warn(
              Diagnostic.warning("nothing was rolled back")
                  .at(context.text())
                  .because("no transaction is open, so each statement has committed itself")
                  .fix("start one with BEGIN"));
    }
    if (end.commit()) {
      commit(context);
    } else {
      rollback();
    }
    if (end.chain()) {
      begin(new TransactionStatement.Begin(modes, /* locks= */ false), context);
    }
  }

  private void rollbackTo(SqlToken name) {
    if (block == null && !autoCommit) {
      begin(/* forgiving= */ true);
    }
    Block open = requireBlock("ROLLBACK TO");
    int index = indexOf(name, open.savepoints);
    open.savepoints.subList(index + 1, open.savepoints.size()).clear();
    transaction.rollbackTo(open.savepoints.get(index).state());
    transaction.collectGarbage(Lists.transform(open.savepoints, NamedSavepoint::state));
    open.aborted = null;
  }

  private void setConstraints(TransactionStatement.SetConstraints set, StatementContext context) {
    for (SqlToken name : set.names()) {
      NamedConstraint<?> constraint =
          stores.all().stream()
              .flatMap(store -> store.catalog().declaringSchemas().stream())
              .flatMap(schema -> schema.declarations().tables().stream())
              .flatMap(table -> table.constraint(name.unquoted()).stream())
              .findFirst()
              .orElseThrow(
                  () ->
                      Diagnostic.error(
                              ErrorCode.UNKNOWN_CONSTRAINT,
                              "no constraint named `" + name.unquoted() + "`")
                          .at(name.span())
                          .toException());
      if (set.deferred() && constraint.attributes().timing() == Timing.NOT_DEFERRABLE) {
        throw Diagnostic.error(
                ErrorCode.WRONG_OBJECT_TYPE, "`" + name.unquoted() + "` cannot be deferred")
            .at(name.span())
            .fix("declare it DEFERRABLE")
            .toException();
      }
    }
    if (block == null) {
      context
          .host()
          .warn(
              Diagnostic.warning("SET CONSTRAINTS lasts for one transaction, and none is open")
                  .at(context.text()));
    } else {
      transaction.setDeferred(
          Lists.transform(set.names(), SqlToken::unquoted), set.deferred(), context);
    }
  }

  private void commitChanges(StatementHost host) {
    Cancellation.runDeferring(() -> transaction.commit(host::warn));
  }

  private void end() {
    block = null;
    applyReadOnly();
    snapshots.release();
    transaction.rollback();
  }

  private void applyReadOnly() {
    stores.disk().accessControl().setInReadOnlyTransaction(Boolean.TRUE.equals(modes().readOnly()));
  }

  @CanIgnoreReturnValue
  private Block requireBlock(String clause) {
    Block open = block;
    if (open == null) {
      throw Diagnostic.error(ErrorCode.NO_TRANSACTION, clause + " needs a transaction")
          .fix("start one with BEGIN")
          .toException();
    }
    return open;
  }

  private static void markAborted(@Nullable Block open, DurocException failure) {
    if (open != null && !open.forgiving && open.aborted == null) {
      open.aborted =
          Diagnostic.error(ErrorCode.TRANSACTION_ABORTED, "the transaction has failed")
              .because("an earlier statement had the error: " + failure.diagnostic().summary())
              .fix("end it with ROLLBACK, or return to a savepoint with ROLLBACK TO");
    }
  }

  private static int indexOf(SqlToken name, List<NamedSavepoint> savepoints) {
    int fromEnd =
        Iterables.indexOf(
            Lists.reverse(savepoints),
            savepoint -> savepoint.name().equalsIgnoreCase(name.unquoted()));
    if (fromEnd < 0) {
      throw Diagnostic.error(
              ErrorCode.UNKNOWN_SAVEPOINT, "no savepoint named `" + name.unquoted() + "`")
          .at(name.span())
          .toException();
    }
    return savepoints.size() - 1 - fromEnd;
  }
}
