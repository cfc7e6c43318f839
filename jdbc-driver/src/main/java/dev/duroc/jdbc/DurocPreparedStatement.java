package dev.duroc.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.temporal.Temporal;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A prepared statement in either language. Only SQL has {@code ?} parameters. */
final class DurocPreparedStatement extends AvaticaPreparedStatement {
  private final DurocConnection owner;

  DurocPreparedStatement(
      DurocConnection owner, Meta.StatementHandle handle, Meta.Signature signature, int holdability)
      throws SQLException {
    super(
        owner,
        handle,
        signature,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        holdability);
    this.owner = owner;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    if (!execute()) {
      throw new SQLException("Statement did not return a result set");
    }
    return openResultSet;
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return Failures.unwrapping(super::executeLargeBatch);
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    super.setObject(index, value instanceof Temporal ? value.toString() : value);
  }

  // Avatica drops the values that these two are given.

  @Override
  public void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    setNull(index, type);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    super.getMoreResults(current);
    openResultSet = owner.nextResultOf(this);
    return openResultSet != null;
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not wait for the execution.
  public void cancel() throws SQLException {
    checkOpen();
    owner.executionOf(this).ifPresent(Execution::cancel);
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return owner.warningsOf(this);
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    owner.executionOf(this).ifPresent(execution -> execution.warnings().clear());
  }
}
