package dev.duroc.sqlparser.tree;

import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that starts, ends or configures a transaction. */
public sealed interface TransactionStatement extends SqlStatement {
  /** An isolation level. As in PostgreSQL, READ UNCOMMITTED is READ COMMITTED. */
  enum Isolation {
    READ_COMMITTED,
    REPEATABLE_READ,
    SERIALIZABLE
  }

  /** The characteristics that a statement gives a transaction. A null one stays as it is. */
  record Modes(@Nullable Isolation isolation, @Nullable Boolean readOnly) {
    public static final Modes NONE = new Modes(null, null);
  }

  /**
   * BEGIN or START TRANSACTION.
   *
   * @param locks whether it takes the write lock at once, as SQLite's BEGIN IMMEDIATE does
   */
  record Begin(Modes modes, boolean locks) implements TransactionStatement {}

  /** {@code COMMIT | ROLLBACK [AND CHAIN]} */
  record End(boolean commit, boolean chain) implements TransactionStatement {}

  /** {@code SAVEPOINT name} */
  record Savepoint(SqlToken name) implements TransactionStatement {}

  /** {@code RELEASE SAVEPOINT name} */
  record Release(SqlToken name) implements TransactionStatement {}

  /** {@code ROLLBACK TO SAVEPOINT name} */
  record RollbackTo(SqlToken name) implements TransactionStatement {}

  /** {@code SET [SESSION CHARACTERISTICS AS] TRANSACTION mode, ...} */
  record SetModes(Modes modes, boolean forSession) implements TransactionStatement {}

  /**
   * {@code SET CONSTRAINTS ALL | name, ... DEFERRED | IMMEDIATE}
   *
   * @param names empty for ALL
   */
  record SetConstraints(List<SqlToken> names, boolean deferred) implements TransactionStatement {}

  /** LOCK TABLE. There is one lock, for all tables. */
  record Lock() implements TransactionStatement {}
}
