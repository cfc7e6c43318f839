package dev.duroc.jdbc;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A JDBC statement that runs SQL, Pig Latin or a script of both. */
class DurocStatement extends AvaticaStatement {
  final DurocMeta meta;
  private final DurocConnection owner;
  private final WarningChain warnings;
  private final List<String> batch = new ArrayList<>();
  private final Deque<Meta.MetaResultSet> pendingResults = new ArrayDeque<>();
  private final List<Object> keys = new ArrayList<>();
  private KeyRequest keyRequest = KeyRequest.none("");
  private Meta.@Nullable Signature keySignature;
  private volatile TimeoutWatchdog watchdog;
  private int timeoutSeconds;
  private int maxFieldSize;
  private boolean poolable;

  DurocStatement(DurocConnection owner, Meta.@Nullable StatementHandle given, int holdability) {
    super(owner, given, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    this.owner = owner;
    meta = owner.durocMeta();
    warnings = new WarningChain(meta, handle.id);
    watchdog = new TimeoutWatchdog(() -> {}, owner.timer(), 0);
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
    execute(KeyRequest.none(sql));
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
  final void run(KeyRequest request, Supplier<Meta.ExecuteResult> call) throws SQLException {
    TimeoutWatchdog started = begin(request);
    if (request.returnsKeys()) {
      updateCount = collectKeys(call);
    } else {
      pendingResults.addAll(started.waitFor(call).resultSets);
      advance();
    }
  }

  final long[] runBatch(Supplier<Meta.ExecuteBatchResult> call) throws SQLException {
    TimeoutWatchdog started = begin(KeyRequest.none(""));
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

  /**
   * Returns the update count. If there are rows instead, they are discarded at once, since they
   * occupy one of a server's query slots.
   */
  final long count(boolean hasRows) throws SQLException {
    if (hasRows) {
      dropResults();
      watchdog.cancel();
      throw SqlExceptions.of(
          "0100E", "the statement gives rows; run it with `executeQuery` or `execute`");
    }
    return updateCount;
  }

  /** The number of rows to request in the next frame, or -1 for the default. */
  static int frameSize(long wanted) {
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
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The watchdog has its own lock.
  public void cancel() {
    if (!closed) {
      watchdog.cancel();
    }
  }

  /** Marks the statement closed. The connection has already cancelled its work. */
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

  /** JDBC requires this to be ignored when positioned updates are not supported. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return keySignature == null
        ? DurocResultSet.of(null, Signatures.of(List.of(), List.of()), Meta.Frame.EMPTY)
        : keyRequest.select(keySignature, List.copyOf(keys));
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(KeyRequest.of(sql, generatedKeys, owner.dialect()));
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return execute(KeyRequest.of(sql, keyColumns, owner.dialect()));
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return execute(KeyRequest.of(sql, keyColumns, owner.dialect()));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return count(execute(sql, generatedKeys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return count(execute(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return count(execute(sql, keyColumns));
  }

  @CanIgnoreReturnValue
  final boolean execute(KeyRequest request) throws SQLException {
    run(
        request,
        () ->
            meta.prepareAndExecute(
                handle,
                request.sql(),
                request.returnsKeys() ? 0 : maxRowCount,
                frameSize(maxRowCount),
                null));
    return openResultSet != null;
  }

  /** Adds the rows of an execution to the generated keys, and returns their number. */
  final long collectKeys(Supplier<Meta.ExecuteResult> call) throws SQLException {
    Meta.MetaResultSet result = watchdog.waitFor(call).resultSets.get(0);
    int earlier = keys.size();
    Meta.Frame frame = result.firstFrame;
    Iterables.addAll(keys, frame.rows);
    while (!frame.done) {
      frame = watchdog.waitFor(() -> meta.fetch(handle, keys.size() - earlier, -1));
      Iterables.addAll(keys, frame.rows);
    }
    keySignature = result.signature;
    return (long) keys.size() - earlier;
  }

  @CanIgnoreReturnValue
  final TimeoutWatchdog begin(KeyRequest request) throws SQLException {
    checkOpen();
    keyRequest = request;
    keySignature = null;
    keys.clear();
    dropResults();
    warnings.clear();
    watchdog = new TimeoutWatchdog(() -> meta.cancel(handle), owner.timer(), timeoutSeconds);
    return watchdog;
  }

  private void dropResults() {
    closeResult();
    pendingResults.clear();
  }

  /**
   * Closes the current result without triggering close-on-completion, which applies only when the
   * user closes it.
   */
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
    Meta.MetaResultSet result = pendingResults.poll();
    if (result != null && result.updateCount >= 0) {
      updateCount = result.updateCount;
    } else if (result != null) {
      RowCursor rows =
          new RowCursor(
              result.firstFrame, new StatementFetcher(watchdog), maxRowCount, maxFieldSize);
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

  private final class StatementFetcher implements RowCursor.FrameFetcher {
    private final TimeoutWatchdog executionWatchdog;

    StatementFetcher(TimeoutWatchdog executionWatchdog) {
      this.executionWatchdog = executionWatchdog;
    }

    @Override
    public Meta.Frame fetch(long offset, long maxRows) throws SQLException {
      return executionWatchdog.waitFor(() -> meta.fetch(handle, offset, frameSize(maxRows)));
    }

    @Override
    public void abandon() {
      // Closing the statement has already cancelled its work.
      if (!closed) {
        executionWatchdog.cancel();
      }
    }
  }
}
