package dev.duroc.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement in either language. Its results are always forward-only and read-only. */
final class DurocStatement extends AvaticaStatement {
  private final DurocConnection owner;

  DurocStatement(DurocConnection owner, Meta.@Nullable StatementHandle handle, int holdability) {
    super(owner, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    this.owner = owner;
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return Failures.unwrapping(super::executeLargeBatch);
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
