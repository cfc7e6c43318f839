package dev.duroc.jdbc.meta;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Avatica's {@link Meta} for a single connection, extended with cancellation and warnings. {@link
 * SqlExceptions#of(Throwable)} turns what its methods throw into an {@link SQLException}.
 *
 * <p>An execution returns either one update count or a script's results. Only the last result can
 * have more rows to {@link #fetch}.
 */
public abstract class DurocMeta extends CatalogMeta {
  /** Used in place of a statement id for the connection's own warnings. */
  public static final int CONNECTION = -1;

  private static final int MAX_WARNINGS = 100;

  private final Map<Integer, List<String>> warnings = new HashMap<>();

  DurocMeta(String connectionId) {
    super(connectionId);
  }

  /**
   * Cancels a statement's current execution, and leaves the statement usable. May be called from
   * any thread.
   */
  public abstract void cancel(StatementHandle statement);

  /** Fails unless the connection is shown to work within {@code timeout}. */
  public abstract void ping(Duration timeout);

  /**
   * Sets how long a server may be silent before the connection is considered lost. Zero selects the
   * default.
   */
  public void setNetworkTimeout(Duration timeout) {}

  @Override
  public abstract ExecuteResult prepareAndExecute(
      StatementHandle handle,
      String sql,
      long maxRows,
      int firstRows,
      @Nullable PrepareCallback unused);

  @Override
  public abstract ExecuteResult execute(
      StatementHandle handle, List<TypedValue> arguments, int firstRows);

  @Override
  public abstract ExecuteBatchResult prepareAndExecuteBatch(
      StatementHandle handle, List<String> texts);

  @Override
  public abstract ExecuteBatchResult executeBatch(
      StatementHandle handle, List<List<TypedValue>> batch);

  @Override
  public abstract Frame fetch(StatementHandle handle, long offset, int maxRows);

  /** Returns and clears the warnings raised since the last call. */
  @CanIgnoreReturnValue
  public List<String> takeWarnings(int statementId) {
    synchronized (warnings) {
      return requireNonNullElse(warnings.remove(statementId), List.of());
    }
  }

  public void warn(int statementId, String message) {
    synchronized (warnings) {
      List<String> kept = warnings.computeIfAbsent(statementId, id -> new ArrayList<>());
      if (kept.size() < MAX_WARNINGS) {
        kept.add(message);
      }
    }
  }

  /** A lost result cannot be recovered, because no statement is ever run twice. */
  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw SqlExceptions.unchecked(
        SqlExceptions.MISUSE, "the result is gone; run the statement again");
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Avatica's interface still requires it.
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    return prepareAndExecute(handle, sql, maxRows, -1, callback);
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Avatica's interface still requires it.
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, long firstRows) {
    return execute(handle, arguments, -1);
  }

  @Override
  List<Object> rowsOf(String sql) {
    StatementHandle statement = createStatement(new ConnectionHandle(connectionId));
    try {
      Frame frame = prepareAndExecute(statement, sql, -1, -1, null).resultSets.get(0).firstFrame;
      List<Object> rows = Lists.newArrayList(frame.rows);
      while (!frame.done) {
        frame = fetch(statement, rows.size(), -1);
        Iterables.addAll(rows, frame.rows);
      }
      return rows;
    } finally {
      closeStatement(statement);
    }
  }
}
