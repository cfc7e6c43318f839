package dev.duroc.jdbc;

import dev.duroc.jdbc.meta.ParameterCodec;
import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** A prepared statement in either language. Only SQL has parameters. */
final class DurocPreparedStatement extends DurocStatement implements ParameterSetters {
  private final Meta.Signature signature;
  private final KeyRequest request;
  private final DurocParameterMetaData parameters;
  private final @Nullable TypedValue[] values;
  private final List<List<TypedValue>> batch = new ArrayList<>();

  DurocPreparedStatement(
      DurocConnection owner, Meta.StatementHandle prepared, KeyRequest request, int holdability) {
    super(owner, prepared, holdability);
    this.request = request;
    signature = prepared.signature;
    parameters = new DurocParameterMetaData(signature.parameters);
    values = new TypedValue[signature.parameters.size()];
  }

  @Override
  public boolean execute() throws SQLException {
    List<TypedValue> arguments = arguments();
    if (arguments.isEmpty()) {
      // It may be a script, and the row limit must apply to each of its results.
      execute(request);
    } else {
      run(request, () -> meta.execute(handle, arguments, frameSize(maxRowCount)));
    }
    return openResultSet != null;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return resultSet(execute());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return count(execute());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(arguments());
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw SqlExceptions.of(
        SqlExceptions.MISUSE, "a prepared statement's batch takes parameter values, not SQL text");
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return request.returnsKeys() ? executeEach() : runBatch(() -> meta.executeBatch(handle, batch));
  }

  /** Avatica's batches return no rows, and so no keys. */
  private long[] executeEach() throws SQLException {
    begin(request);
    LongStream.Builder counts = LongStream.builder();
    try {
      for (List<TypedValue> arguments : batch) {
        counts.add(collectKeys(() -> meta.execute(handle, arguments, -1)));
      }
      return counts.build().toArray();
    } catch (SQLException e) {
      throw SqlExceptions.ofBatch(e, counts.build().toArray());
    } finally {
      batch.clear();
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    boolean forNumber = parameters.isSigned(index);
    Object converted = forNumber && value instanceof Boolean bool ? (Object) (bool ? 1 : 0) : value;
    values[index - 1] = ParameterCodec.encode(ParameterTypes.bind(converted));
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(values, null);
  }

  /** Before execution, returns null unless the statement is a single query or DUMP. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    if (openResultSet != null && !openResultSet.isClosed()) {
      return openResultSet.getMetaData();
    }
    return signature.columns.isEmpty() || request.returnsKeys()
        ? null
        : new DurocResultSetMetaData(this, signature);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return parameters;
  }

  private List<TypedValue> arguments() throws SQLException {
    checkOpen();
    List<TypedValue> arguments = new ArrayList<>();
    for (TypedValue value : values) {
      if (value == null) {
        throw SqlExceptions.of(ParameterCodec.missing(arguments.size() + 1));
      }
      arguments.add(value);
    }
    return arguments;
  }
}
