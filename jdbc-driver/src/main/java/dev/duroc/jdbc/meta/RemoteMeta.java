package dev.duroc.jdbc.meta;

import com.google.common.base.Strings;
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
  /**
   * The default timeout. A busy server sends a keep-alive every few seconds, however long the work
   * takes.
   */
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);

  /**
   * The timeout for cancelling and closing, which need no real work and which a user may be waiting
   * for.
   */
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(10);

  private static final int DEFAULT_FRAME_ROWS = 5000;
  private static final String CONNECTION_LOST = "08006";

  private final ProtobufTranslation translation = new ProtobufTranslationImpl();
  private final HttpTransport transport;
  private volatile Duration networkTimeout = DEFAULT_TIMEOUT;

  private RemoteMeta(HttpTransport transport) {
    super(UUID.randomUUID().toString());
    this.transport = transport;
  }

  /** Opens a connection. Takes ownership of the transport, and closes it if opening fails. */
  public static RemoteMeta open(HttpTransport transport, Duration timeout) {
    RemoteMeta meta = new RemoteMeta(transport);
    try {
      Map<String, String> properties = Map.of(ProtocolExtensions.DRIVER_PROPERTY, Version.NUMBER);
      meta.send(
          new Service.OpenConnectionRequest(meta.connectionId, properties),
          CONNECTION,
          Map.of(),
          timeout);
      meta.ping(timeout);
      return meta;
    } catch (RuntimeException e) {
      transport.close();
      throw e;
    }
  }

  @Override
  public void setNetworkTimeout(Duration timeout) {
    networkTimeout = timeout.isZero() ? DEFAULT_TIMEOUT : timeout;
  }

  @Override
  public void ping(Duration limit) {
    sync(new ConnectionPropertiesImpl(), limit.isZero() ? networkTimeout : limit);
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties wanted) {
    if (!wanted.isEmpty()) {
      sync(wanted, networkTimeout);
    }
    return connProps;
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schema) {
    return canMatch(catalog, schema)
        ? fetchMetadata(new Service.SchemasRequest(connectionId, null, schema.s))
        : list(MetadataResult.SCHEMAS, Stream.of());
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schema,
      Pat table,
      @Nullable List<String> types) {

    return canMatch(catalog, schema) && !"".equals(table.s)
        ? fetchMetadata(new Service.TablesRequest(connectionId, null, schema.s, table.s, types))
        : list(MetadataResult.TABLES, Stream.of());
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, Pat column) {
    return canMatch(catalog, schema) && !"".equals(table.s) && !"".equals(column.s)
        ? fetchMetadata(new Service.ColumnsRequest(connectionId, null, schema.s, table.s, column.s))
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
            connectionId, handle.id, sql, maxRows, orDefault(firstRows)),
        handle);
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> arguments, int firstRows) {
    StatementHandle bare = new StatementHandle(connectionId, handle.id, null);
    return results(new Service.ExecuteRequest(bare, arguments, orDefault(firstRows)), handle);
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
  public Frame fetch(StatementHandle handle, long offset, int maxRows) {
    Service.Request request =
        new Service.FetchRequest(connectionId, handle.id, offset, orDefault(maxRows));
    return ((Service.FetchResponse) send(request, handle.id, Map.of(), networkTimeout)).frame;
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
    transport.close();
  }

  private void sync(ConnectionProperties wanted, Duration limit) {
    Service.Request request = new Service.ConnectionSyncRequest(connectionId, wanted);
    connProps.merge(
        ((Service.ConnectionSyncResponse) send(request, CONNECTION, Map.of(), limit)).connProps);
  }

  private MetaResultSet fetchMetadata(Service.Request request) {
    Service.ResultSetResponse response = (Service.ResultSetResponse) send(request);
    return resultSet(response.signature, response.firstFrame);
  }

  private ExecuteResult results(Service.Request request, StatementHandle handle) {
    Service.ExecuteResponse response =
        (Service.ExecuteResponse) send(request, handle.id, Map.of(), networkTimeout);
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
        ((Service.ExecuteBatchResponse) send(request, handle.id, Map.of(), networkTimeout))
            .updateCounts);
  }

  /**
   * Sends a request to cancel or close. A failure is only a warning, because the server frees idle
   * resources by itself.
   */
  private void release(Service.Request request, Map<String, String> headers) {
    try {
      send(request, CONNECTION, headers, RELEASE_TIMEOUT);
    } catch (RuntimeException e) {
      warn(CONNECTION, String.valueOf(SqlExceptions.of(e).getMessage()));
    }
  }

  @CanIgnoreReturnValue
  private Service.Response send(Service.Request request) {
    return send(request, CONNECTION, Map.of(), networkTimeout);
  }

  @CanIgnoreReturnValue
  private Service.Response send(
      Service.Request request, int statementId, Map<String, String> headers, Duration limit) {
    try {
      byte[] bytes = transport.post(translation.serializeRequest(request), headers, limit);
      Service.Response response = translation.parseResponse(bytes);
      ProtocolExtensions extensions = ProtocolExtensions.in(bytes);
      extensions.warnings().forEach(warning -> warn(statementId, warning));
      if (response instanceof Service.ErrorResponse error) {
        SQLException failure = SqlExceptions.of(error.sqlState, error.errorMessage);
        boolean batch =
            request instanceof Service.ExecuteBatchRequest
                || request instanceof Service.PrepareAndExecuteBatchRequest;
        throw SqlExceptions.unchecked(
            batch ? SqlExceptions.ofBatch(failure, Longs.toArray(extensions.counts())) : failure);
      }
      return response;
    } catch (IOException | IllegalStateException e) {
      String why = transport.server() + " (" + e.getMessage() + ")";
      throw request instanceof Service.OpenConnectionRequest
          ? SqlExceptions.unchecked(SqlExceptions.CANNOT_CONNECT, "cannot reach " + why)
          : SqlExceptions.unchecked(
              CONNECTION_LOST,
              "lost " + why + "; a statement that was running may have taken effect");
    }
  }

  /**
   * The protocol cannot distinguish an empty pattern, which matches nothing, from an absent one.
   */
  private static boolean canMatch(@Nullable String catalog, Pat schema) {
    return Strings.isNullOrEmpty(catalog) && !"".equals(schema.s);
  }

  private static int orDefault(int rows) {
    return rows > 0 ? rows : DEFAULT_FRAME_ROWS;
  }
}
