package dev.duroc.jdbc;

import com.google.common.primitives.Ints;
import dev.duroc.jdbc.meta.DurocMeta;
import dev.duroc.jdbc.meta.Signatures;
import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement in either language, or a script of both. */
class DurocStatement extends AvaticaStatement {
  final DurocMeta meta;
  private final DurocConnection owner;
  private final WarningChain warnings;
  private final List<String> batch = new ArrayList<>();
  private final Deque<Meta.MetaResultSet> laterResults = new ArrayDeque<>();
  private volatile TimeoutWatchdog watch;
  private int timeoutSeconds;
  private int maxFieldSize;
  private boolean poolable;

  DurocStatement(DurocConnection owner, Meta.@Nullable StatementHandle given, int holdability) {
    super(owner, given, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    this.owner = owner;
    meta = owner.givenMeta();
    warnings = new WarningChain(meta, handle.id);
    watch = new TimeoutWatchdog(() -> {}, owner.alarms(), 0);
    updateCount = -1;
    poolable = this instanceof PreparedStatement;
  }

  @Override
  protected void checkOpen() throws SQLException {
    owner.checkOpen();
    if (isClosed()) {
      throw SqlExceptions.of(SqlExceptions.MISUSE, "the statement is closed");
    }
  }

  @Override
  protected void executeInternal(String sql) throws SQLException {
    run(() -> meta.prepareAndExecute(handle, sql, maxRowCount, rowsToAskFor(maxRowCount), null));
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return resultSet(execute(sql));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return count(execute(sql));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return runBatch(() -> meta.prepareAndExecuteBatch(handle, batch));
  }

  /** Makes the call that starts an execution, and opens its first result. */
  final void run(Supplier<Meta.ExecuteResult> call) throws SQLException {
    laterResults.addAll(begin().waitFor(call).resultSets);
    advance();
  }

  final long[] runBatch(Supplier<Meta.ExecuteBatchResult> call) throws SQLException {
    TimeoutWatchdog started = begin();
    try {
      return started.waitFor(call).updateCounts;
    } finally {
      if (!isClosed()) {
        clearBatch();
      }
    }
  }

  final ResultSet resultSet(boolean present) throws SQLException {
    if (!present) {
      throw SqlExceptions.of(
          "02000", "the statement ran, but gives no rows; run it with `execute`");
    }
    return openResultSet;
  }

  /** Rows that nobody will read are dropped at once, since they hold a server's turn. */
  final long count(boolean gaveRows) throws SQLException {
    if (gaveRows) {
      dropResults();
      watch.cancel();
      throw SqlExceptions.of(
          "0100E", "the statement gives rows; run it with `executeQuery` or `execute`");
    }
    return updateCount;
  }

  /** How many rows the next frame should have, or -1 for the usual number. */
  static int rowsToAskFor(long wanted) {
    return wanted > 0 && wanted < Short.MAX_VALUE ? Ints.checkedCast(wanted) : -1;
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    checkOpen();
    if (current == KEEP_CURRENT_RESULT) {
      throw SqlExceptions.unsupported("keeping several results open");
    }
    closeResult();
    advance();
    return openResultSet != null;
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The watch has a lock of its own.
  public void cancel() {
    if (!closed) {
      watch.cancel();
    }
  }

  /** The connection has already stopped the work. */
  void connectionClosed() {
    closed = true;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings.get();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings.clear();
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeoutSeconds;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    timeoutSeconds = notNegative(seconds);
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return maxFieldSize;
  }

  @Override
  public void setMaxFieldSize(int characters) throws SQLException {
    maxFieldSize = notNegative(characters);
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
    this.poolable = poolable;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return ResultSet.FETCH_FORWARD;
  }

  /** The escapes are part of Duroc's SQL, so there is nothing to turn off. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  /** JDBC has this ignored where there are no positioned updates. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  /** No keys are reported, so the methods that ask for them only run the statement. */
  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return DurocResultSet.of(null, Signatures.of(List.of(), List.of()), Meta.Frame.EMPTY);
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql);
  }

  private TimeoutWatchdog begin() throws SQLException {
    checkOpen();
    dropResults();
    warnings.clear();
    watch = new TimeoutWatchdog(() -> meta.cancel(handle), owner.alarms(), timeoutSeconds);
    return watch;
  }

  private void dropResults() {
    closeResult();
    laterResults.clear();
  }

  /** Only a result that the user closes completes the statement. */
  private void closeResult() {
    AvaticaResultSet open = openResultSet;
    openResultSet = null;
    updateCount = -1;
    if (open != null) {
      boolean completing = closeOnCompletion;
      closeOnCompletion = false;
      open.close();
      closeOnCompletion = completing;
    }
  }

  private void advance() throws SQLException {
    Meta.MetaResultSet result = laterResults.poll();
    if (result != null && result.updateCount >= 0) {
      updateCount = result.updateCount;
    } else if (result != null) {
      RowCursor rows = new RowCursor(result.firstFrame, new Feed(watch), maxRowCount, maxFieldSize);
      openResultSet = new DurocResultSet(this, result.signature, rows);
    }
  }

  private int notNegative(int limit) throws SQLException {
    checkOpen();
    if (limit < 0) {
      throw SqlExceptions.of("22023", "a limit cannot be " + limit + "; 0 means none");
    }
    return limit;
  }

  private final class Feed implements RowCursor.Feed {
    private final TimeoutWatchdog execution;

    Feed(TimeoutWatchdog execution) {
      this.execution = execution;
    }

    @Override
    public Meta.Frame fetch(long offset, long mostRows) throws SQLException {
      return execution.waitFor(() -> meta.fetch(handle, offset, rowsToAskFor(mostRows)));
    }

    @Override
    public void abandon() {
      // Closing the statement stops its work too.
      if (!closed) {
        execution.cancel();
      }
    }
  }
}
