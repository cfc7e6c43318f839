package dev.duroc.jdbc.meta;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.Session;
import dev.duroc.session.result.StatementSignature;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.ProtobufMeta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** A connection to a session in this process. Every statement commits itself. */
public final class SessionMeta extends DurocMeta implements ProtobufMeta {
  /** An open statement. */
  private static final class Slot {
    final String preparedSql;
    final long maxRows;
    final AtomicReference<@Nullable StatementExecution> latest = new AtomicReference<>();

    Slot(String preparedSql, long maxRows) {
      this.preparedSql = preparedSql;
      this.maxRows = maxRows;
    }

    void stop() {
      StatementExecution execution = latest.get();
      if (execution != null) {
        execution.stop(Exceptions.cancelled());
      }
    }
  }

  private final AdmissionControl admissionControl;
  private final ClientKind clientKind;
  private final boolean readOnly;
  private final AtomicInteger statementIds = new AtomicInteger();
  private final Map<Integer, Slot> statements = new ConcurrentHashMap<>();

  public SessionMeta(
      String connectionId,
      AdmissionControl admissionControl,
      ClientKind clientKind,
      boolean readOnly) {
    super(connectionId);
    this.admissionControl = admissionControl;
    this.clientKind = clientKind;
    this.readOnly = readOnly;
    connProps.merge(
        new ConnectionPropertiesImpl(
            /* autoCommit= */ true, readOnly, Connection.TRANSACTION_NONE, null, Session.SCHEMA));
  }

  /** A catalog and an isolation level are accepted, and change nothing. */
  @Override
  public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties wanted) {
    String schema = wanted.getSchema();
    if (schema != null && !schema.isEmpty() && !schema.equalsIgnoreCase(Session.SCHEMA)) {
      throw SqlExceptions.unchecked(
          "3F000", "no schema named `" + schema + "`; every table is in `" + Session.SCHEMA + "`");
    }
    if (wanted.isAutoCommit() != null && !wanted.isAutoCommit().equals(connProps.isAutoCommit())) {
      commit(handle);
    }
    Boolean hint = readOnly ? null : wanted.isReadOnly();
    return super.connectionSync(
        handle, new ConnectionPropertiesImpl(wanted.isAutoCommit(), hint, null, null, null));
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schema,
      Pat table,
      @Nullable List<String> types) {
    return list(MetadataResult.TABLES, () -> listings().tables(catalog, schema, table, types));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, Pat column) {
    return list(MetadataResult.COLUMNS, () -> listings().columns(catalog, schema, table, column));
  }

  /** Avatica's metadata passes on any failure as it is, unless its cause is an SQLException. */
  private MetaResultSet list(
      MetadataResult metadataResult, Supplier<List<MetadataResult.Row>> rows) {
    try {
      return list(metadataResult, ContextClassLoaderScope.call(rows).stream());
    } catch (RuntimeException e) {
      throw SqlExceptions.unchecked(SqlExceptions.of(e));
    }
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return open(new Slot("", -1), null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, @Nullable String text, long maxRows) {
    String sql = orEmpty(text);
    Source source = new StatementExecution.Call(sql, List.of()).source();
    StatementSignature signature =
        ContextClassLoaderScope.call(() -> admissionControl.session().shapeOf(source));
    return open(new Slot(sql, maxRows), Signatures.of(sql, signature, clientKind));
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle,
      @Nullable String sql,
      long maxRows,
      int firstRows,
      @Nullable PrepareCallback unused) {
    return run(handle, new StatementExecution.Call(orEmpty(sql), List.of()), maxRows, firstRows);
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, int firstRows) {
    return run(handle, prepared(handle, arguments), slot(handle).maxRows, firstRows);
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> texts) {
    return runBatch(handle, texts.stream().map(sql -> new StatementExecution.Call(sql, List.of())));
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> batch) {
    return runBatch(handle, batch.stream().map(arguments -> prepared(handle, arguments)));
  }

  @Override
  public ExecuteBatchResult executeBatchProtobuf(
      StatementHandle handle, List<Requests.UpdateBatch> batch) {
    return executeBatch(
        handle,
        Lists.transform(
            batch, row -> Lists.transform(row.getParameterValuesList(), TypedValue::fromProto)));
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int mostRows) {
    StatementExecution execution = slot(handle).latest.get();
    if (execution == null) {
      throw SqlExceptions.unchecked(SqlExceptions.MISUSE, "the statement has not been run");
    }
    return execution.fetch(offset, mostRows);
  }

  @Override
  public void cancel(StatementHandle handle) {
    Optional.ofNullable(statements.get(handle.id)).ifPresent(Slot::stop);
  }

  /** Ends the results that nobody has read for so long. Reading one then fails. */
  public void dropResultsUnreadFor(Duration time) {
    for (Slot slot : statements.values()) {
      StatementExecution execution = slot.latest.get();
      if (execution != null && execution.isUnreadFor(time)) {
        execution.stop(
            SqlExceptions.unchecked(
                ErrorCode.CANCELLED.sqlState(),
                "the result was dropped, because no row of it was read for "
                    + time.toSeconds()
                    + " s"));
      }
    }
  }

  /** Stops what was admitted so long ago, and is still running or being read. */
  public void stopStatementsOlderThan(Duration time, Supplier<RuntimeException> why) {
    for (Slot slot : statements.values()) {
      StatementExecution execution = slot.latest.get();
      if (execution != null && execution.hasHeldItsPermitFor(time)) {
        execution.stop(why.get());
      }
    }
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    Optional.ofNullable(statements.remove(handle.id)).ifPresent(Slot::stop);
    takeWarnings(handle.id);
  }

  @Override
  public void commit(ConnectionHandle handle) {
    admissionControl.session().commit();
  }

  /** A client that has left auto-commit on expects nothing to be undone. */
  @Override
  public void rollback(ConnectionHandle handle) {
    if (!connProps.isAutoCommit()) {
      admissionControl.session().rollback();
    }
  }

  @Override
  public void ping(Duration patience) {
    // A session in this process cannot be lost.
  }

  @Override
  public void closeConnection(ConnectionHandle handle) {
    try {
      statements.values().forEach(Slot::stop);
      statements.clear();
    } finally {
      admissionControl.release();
    }
  }

  /** In protobuf an empty text arrives as none. */
  private static String orEmpty(@Nullable String sql) {
    return requireNonNullElse(sql, "");
  }

  private TableMetadata listings() {
    return new TableMetadata(
        admissionControl.session(), clientKind, it -> warn(CONNECTION, SqlExceptions.message(it)));
  }

  private StatementHandle open(Slot slot, @Nullable Signature signature) {
    if (statements.size() >= admissionControl.mostStatements()) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED,
              "the connection has " + statements.size() + " open statements")
          .fix("close each statement once its rows have been read")
          .toException();
    }
    int id = statementIds.getAndIncrement();
    statements.put(id, slot);
    return new StatementHandle(connectionId, id, signature);
  }

  /** Told by Avatica's own exception that a statement is missing, a client would run it again. */
  private Slot slot(StatementHandle handle) {
    Slot slot = statements.get(handle.id);
    if (slot == null) {
      throw SqlExceptions.unchecked(SqlExceptions.MISUSE, "the statement is closed");
    }
    return slot;
  }

  private StatementExecution.Call prepared(StatementHandle handle, List<TypedValue> arguments) {
    return new StatementExecution.Call(
        slot(handle).preparedSql, ArgumentFormatter.asText(arguments));
  }

  private ExecuteResult run(
      StatementHandle handle, StatementExecution.Call call, long maxRows, int firstRows) {
    StatementExecution execution = begin(handle);
    List<MetaResultSet> results =
        execution.run(call, maxRows, firstRows).stream()
            .map(
                it ->
                    MetaResultSet.create(
                        connectionId, handle.id, false, it.signature(), it.firstFrame()))
            .toList();
    return new ExecuteResult(
        results.isEmpty()
            ? List.of(MetaResultSet.count(connectionId, handle.id, execution.changedRows()))
            : results);
  }

  private ExecuteBatchResult runBatch(
      StatementHandle handle, Stream<StatementExecution.Call> calls) {
    return new ExecuteBatchResult(begin(handle).runBatch(calls.toList()));
  }

  private StatementExecution begin(StatementHandle handle) {
    Slot slot = slot(handle);
    StatementExecution execution =
        new StatementExecution(
            admissionControl, clientKind, it -> warn(handle.id, SqlExceptions.message(it)));
    Optional.ofNullable(slot.latest.getAndSet(execution))
        .ifPresent(it -> it.stop(Exceptions.cancelled()));
    takeWarnings(handle.id);
    if (!statements.containsKey(handle.id)) {
      // Another thread has just closed the statement, and may have missed this execution.
      slot.stop();
    }
    return execution;
  }
}
