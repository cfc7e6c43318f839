package dev.duroc.jdbc;

import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * A savepoint. The session knows it by its id, so no name of the user's becomes SQL.
 *
 * @param name null for an unnamed one
 */
record DurocSavepoint(int id, @Nullable String name) implements Savepoint {
  static String sqlNameOf(Savepoint savepoint) throws SQLException {
    if (savepoint instanceof DurocSavepoint own) {
      return "jdbc_savepoint_" + own.id;
    }
    throw SqlExceptions.of(
        ErrorCode.UNKNOWN_SAVEPOINT.sqlState(), "that is not a savepoint of this connection");
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name != null) {
      throw SqlExceptions.of(SqlExceptions.MISUSE, "a named savepoint has no id");
    }
    return id;
  }

  @Override
  public String getSavepointName() throws SQLException {
    if (name == null) {
      throw SqlExceptions.of(SqlExceptions.MISUSE, "the savepoint has no name");
    }
    return name;
  }
}
