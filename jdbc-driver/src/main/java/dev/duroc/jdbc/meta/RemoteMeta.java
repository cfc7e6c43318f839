package dev.duroc.jdbc.meta;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.help.Version;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** A connection to a server, in Avatica's protocol with Duroc's {@link ProtocolExtensions}. */
public final class RemoteMeta extends DurocMeta {
  /** A server that is at work says so every few seconds, however long the work takes. */
  private static final Duration USUAL_PATIENCE = Duration.ofMinutes(1);

  /** For requests that take no work, and that a user may be waiting on to get away. */
  private static final Duration SHORT_PATIENCE = Duration.ofSeconds(10);

  private static final int USUAL_ROWS = 5000;
  private static final String CONNECTION_LOST = "08006";

  private final ProtobufTranslation translation = new ProtobufTranslationImpl();
  private final HttpTransport link;
  private volatile Duration patience = USUAL_PATIENCE;

  private RemoteMeta(HttpTransport link) {
    super(UUID.randomUUID().toString());
    this.link = link;
  }

  /** Takes over the link, and closes it even if it fails. */
  public static RemoteMeta open(HttpTransport link, Duration patience) {
    RemoteMeta meta = new RemoteMeta(link);
    try {
      Map<String, String> properties = Map.of(ProtocolExtensions.DRIVER_PROPERTY, Version.NUMBER);
      meta.send(
          new Service.OpenConnectionRequest(meta.connectionId, properties),
          CONNECTION,
          Map.of(),
          patience);
      meta.ping(patience);
      return meta;
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  @Override
  public void setNetworkTimeout(Duration timeout) {
    patience = timeout.isZero() ? USUAL_PATIENCE : timeout;
  }

  @Override
  public void ping(Duration limit) {
    sync(new ConnectionPropertiesImpl(), limit.isZero() ? patience : limit);
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties wanted) {
    if (!wanted.isEmpty()) {
      sync(wanted, patience);
    }
    return connProps;
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schema,
      Pat table,
      @Nullable List<String> types) {
    // The protocol cannot tell an empty pattern from none.
    return isOurs(catalog, schema) && !"".equals(table.s)
        ? listing(new Service.TablesRequest(connectionId, null, null, table.s, types))
        : list(MetadataResult.TABLES, Stream.of());
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, Pat column) {
    return isOurs(catalog, schema) && !"".equals(table.s) && !"".equals(column.s)
        ? listing(new Service.ColumnsRequest(connectionId, null, null, table.s, column.s))
        : list(MetadataResult.COLUMNS, Stream.of());
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    Service.Response created = send(new Service.CreateStatementRequest(connectionId));
    return new StatementHandle(
        connectionId, ((Service.CreateStatementResponse) created).statementId, null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle handle, String sql, long maxRows) {
    return ((Service.PrepareResponse) send(new Service.PrepareRequest(connectionId, sql, maxRows)))
        .statement;
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle,
      String sql,
      long maxRows,
      int firstRows,
      @Nullable PrepareCallback unused) {
    return results(
        new Service.PrepareAndExecuteRequest(
            connectionId, handle.id, sql, maxRows, orUsual(firstRows)),
        handle);
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, int firstRows) {
    StatementHandle bare = new StatementHandle(connectionId, handle.id, null);
    return results(new Service.ExecuteRequest(bare, arguments, orUsual(firstRows)), handle);
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> texts) {
    return counts(
        new Service.PrepareAndExecuteBatchRequest(connectionId, handle.id, texts), handle);
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> batch) {
    return counts(new Service.ExecuteBatchRequest(connectionId, handle.id, batch), handle);
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int mostRows) {
    Service.Request request =
        new Service.FetchRequest(connectionId, handle.id, offset, orUsual(mostRows));
    return ((Service.FetchResponse) send(request, handle.id, Map.of(), patience)).frame;
  }

  @Override
  public void cancel(StatementHandle handle) {
    release(
        new Service.CloseStatementRequest(connectionId, handle.id),
        Map.of(ProtocolExtensions.CANCEL_HEADER, "true"));
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    if (handle.id >= 0) {
      release(new Service.CloseStatementRequest(connectionId, handle.id), Map.of());
    }
    takeWarnings(handle.id);
  }

  @Override
  public void commit(ConnectionHandle handle) {
    send(new Service.CommitRequest(connectionId));
  }

  @Override
  public void rollback(ConnectionHandle handle) {
    send(new Service.RollbackRequest(connectionId));
  }

  @Override
  public void closeConnection(ConnectionHandle handle) {
    release(new Service.CloseConnectionRequest(connectionId), Map.of());
    link.close();
  }

  private void sync(ConnectionProperties wanted, Duration limit) {
    Service.Request request = new Service.ConnectionSyncRequest(connectionId, wanted);
    connProps.merge(
        ((Service.ConnectionSyncResponse) send(request, CONNECTION, Map.of(), limit)).connProps);
  }

  private MetaResultSet listing(Service.Request request) {
    Service.ResultSetResponse response = (Service.ResultSetResponse) send(request);
    return listed(response.signature, response.firstFrame);
  }

  private ExecuteResult results(Service.Request request, StatementHandle handle) {
    Service.ExecuteResponse response =
        (Service.ExecuteResponse) send(request, handle.id, Map.of(), patience);
    return new ExecuteResult(
        response.results.stream()
            .map(
                result ->
                    result.updateCount >= 0
                        ? MetaResultSet.count(connectionId, handle.id, result.updateCount)
                        : MetaResultSet.create(
                            connectionId, handle.id, false, result.signature, result.firstFrame))
            .toList());
  }

  private ExecuteBatchResult counts(Service.Request request, StatementHandle handle) {
    return new ExecuteBatchResult(
        ((Service.ExecuteBatchResponse) send(request, handle.id, Map.of(), patience)).updateCounts);
  }

  /** A server that cannot be told to let go of something does so by itself, once it is idle. */
  private void release(Service.Request request, Map<String, String> headers) {
    try {
      send(request, CONNECTION, headers, SHORT_PATIENCE);
    } catch (RuntimeException e) {
      warn(CONNECTION, String.valueOf(SqlExceptions.of(e).getMessage()));
    }
  }

  @CanIgnoreReturnValue
  private Service.Response send(Service.Request request) {
    return send(request, CONNECTION, Map.of(), patience);
  }

  @CanIgnoreReturnValue
  private Service.Response send(
      Service.Request request, int statementId, Map<String, String> headers, Duration limit) {
    try {
      byte[] bytes = link.post(translation.serializeRequest(request), headers, limit);
      Service.Response response = translation.parseResponse(bytes);
      ProtocolExtensions userCode = ProtocolExtensions.in(bytes);
      userCode.warnings().forEach(warning -> warn(statementId, warning));
      if (response instanceof Service.ErrorResponse error) {
        SQLException failure = SqlExceptions.of(error.sqlState, error.errorMessage);
        boolean batch =
            request instanceof Service.ExecuteBatchRequest
                || request instanceof Service.PrepareAndExecuteBatchRequest;
        throw SqlExceptions.unchecked(
            batch ? SqlExceptions.ofBatch(failure, Longs.toArray(userCode.counts())) : failure);
      }
      return response;
    } catch (IOException | IllegalStateException e) {
      String why = link.server() + " (" + e.getMessage() + ")";
      throw request instanceof Service.OpenConnectionRequest
          ? SqlExceptions.unchecked(SqlExceptions.CANNOT_CONNECT, "cannot reach " + why)
          : SqlExceptions.unchecked(
              CONNECTION_LOST,
              "lost " + why + "; a statement that was running may have taken effect");
    }
  }

  private static int orUsual(int rows) {
    return rows > 0 ? rows : USUAL_ROWS;
  }
}
