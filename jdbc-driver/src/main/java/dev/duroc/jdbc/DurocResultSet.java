package dev.duroc.jdbc;

import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.SQLException;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.jspecify.annotations.Nullable;

/** A forward-only, streaming result set. Closing it cancels the query that produces its rows. */
final class DurocResultSet extends AvaticaResultSet {
  private final RowCursor rows;

  DurocResultSet(@Nullable AvaticaStatement statement, Meta.Signature signature, RowCursor rows)
      throws SQLException {
    super(
        statement,
        new QueryState(),
        signature,
        new DurocResultSetMetaData(statement, signature),
        TimeZone.getDefault(),
        Meta.Frame.EMPTY);
    this.rows = rows;
    execute2(rows, signature.columns);
  }

  static DurocResultSet of(
      @Nullable AvaticaStatement statement, Meta.Signature signature, Meta.Frame allRows)
      throws SQLException {
    return new DurocResultSet(
        statement, signature, new RowCursor(allRows, RowCursor.FrameFetcher.NONE, 0, 0));
  }

  /** The constructor has already executed this result set. */
  @Override
  protected AvaticaResultSet execute() {
    return this;
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      throw SqlExceptions.of(SqlExceptions.MISUSE, "the result is closed");
    }
  }

  @Override
  public boolean isClosed() throws SQLException {
    return super.isClosed() || (statement != null && statement.isClosed());
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return super.isBeforeFirst() && rows.hasNext();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return super.isAfterLast() && !super.isBeforeFirst();
  }

  @Override
  public boolean isLast() throws SQLException {
    checkOpen();
    return rows.isOnRow() && !rows.hasNext();
  }

  @Override
  public @Nullable Object getObject(int index) throws SQLException {
    return getObject(index, Object.class);
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(label, Object.class);
  }

  @Override
  public int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() {
    return CONCUR_READ_ONLY;
  }
}
