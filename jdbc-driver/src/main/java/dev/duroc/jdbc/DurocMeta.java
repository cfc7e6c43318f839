package dev.duroc.jdbc;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.session.Session;
import dev.duroc.session.Shape;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;

/** Avatica's view of one session. Every statement commits itself. */
final class DurocMeta extends CatalogMeta {
  private final DurocConnection owner;
  private final AtomicInteger statementCount = new AtomicInteger();
  private final Map<Integer, String> prepared = new ConcurrentHashMap<>();
  private final Map<Integer, Execution> executions = new ConcurrentHashMap<>();

  DurocMeta(DurocConnection owner) {
    super(owner);
    this.owner = owner;
    connProps.merge(
        new ConnectionPropertiesImpl(
            /* autoCommit= */ true,
            /* readOnly= */ false,
            Connection.TRANSACTION_NONE,
            null,
            SCHEMA));
  }

  @Override
  Session session() {
    return owner.session();
  }

  /** The latest execution of a statement. */
  Optional<Execution> executionOf(StatementHandle handle) {
    return Optional.ofNullable(executions.get(handle.id));
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, statementCount.getAndIncrement(), null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRowCount) {
    Shape shape = session().shapeOf(Execution.source(sql));
    StatementHandle statement = createStatement(handle);
    statement.signature = Signatures.of(sql, shape.columns(), shape.arguments());
    prepared.put(statement.id, sql);
    return statement;
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle,
      String sql,
      long maxRowCount,
      int firstRows,
      PrepareCallback callback) {
    try {
      callback.clear();
      MetaResultSet result = run(handle, sql, List.of());
      callback.assign(result.signature, result.firstFrame, result.updateCount);
      callback.execute();
      return new ExecuteResult(List.of(result));
    } catch (SQLException e) {
      throw new Failures.Carrier(e);
    }
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, int firstRows) {
    return new ExecuteResult(
        List.of(run(handle, requireNonNull(prepared.get(handle.id)), arguments)));
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> texts) {
    return batch(texts, sql -> run(handle, sql, List.of()));
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> batch) {
    String sql = requireNonNull(prepared.get(handle.id));
    return batch(batch, arguments -> run(handle, sql, arguments));
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int mostRows) {
    return executionOf(handle).orElseThrow().fetch(mostRows);
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    prepared.remove(handle.id);
    Execution execution = executions.remove(handle.id);
    if (execution != null) {
      execution.cancel();
      execution.close();
    }
  }

  /** A result cannot be found again, because no statement is ever run twice. */
  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    return false;
  }

  @Override
  public void commit(ConnectionHandle handle) {
    session().commit();
  }

  /** A client that has left auto-commit on expects nothing to be undone. */
  @Override
  public void rollback(ConnectionHandle handle) {
    if (!connProps.isAutoCommit()) {
      session().rollback();
    }
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Avatica's interface still requires it.
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRowCount, PrepareCallback callback) {
    return prepareAndExecute(handle, sql, maxRowCount, -1, callback);
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Avatica's interface still requires it.
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, long firstRows) {
    return execute(handle, arguments, -1);
  }

  private MetaResultSet run(StatementHandle handle, String sql, List<TypedValue> arguments) {
    AvaticaStatement statement = requireNonNull(connection.statementMap.get(handle.id));
    executionOf(handle).ifPresent(Execution::close);
    Execution execution = new Execution(session(), sql, Arguments.asText(arguments));
    executions.put(handle.id, execution);
    try {
      execution.run(
          statement.getLargeMaxRows(), statement.getQueryTimeout(), connection.getTimeZone());
    } catch (SQLException e) {
      throw new Failures.Carrier(e);
    }
    return execution
        .nextResult()
        .map(
            first ->
                MetaResultSet.create(
                    connection.id, handle.id, false, first.signature(), first.firstFrame()))
        .orElseGet(() -> MetaResultSet.count(connection.id, handle.id, execution.changedRows()));
  }

  /** A failure leaves the statements before it done, and says what they did. */
  private <T> ExecuteBatchResult batch(List<T> items, Function<T, MetaResultSet> runner) {
    LongStream.Builder counts = LongStream.builder();
    List<SQLException> failures = new ArrayList<>();
    session()
        .inBatch(
            () -> {
              try {
                items.forEach(item -> counts.add(count(runner.apply(item))));
              } catch (RuntimeException e) {
                failures.add(Failures.of(e));
              }
            });
    long[] done = counts.build().toArray();
    if (!failures.isEmpty()) {
      SQLException cause = failures.get(0);
      throw new Failures.Carrier(
          new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, done, cause));
    }
    return new ExecuteBatchResult(done);
  }

  private static long count(MetaResultSet result) {
    if (result.updateCount < 0) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "a statement in a batch returned rows")
          .fix("run it with `executeQuery`")
          .toException();
    }
    return result.updateCount;
  }
}
