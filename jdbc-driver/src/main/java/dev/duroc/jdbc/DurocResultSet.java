package dev.duroc.jdbc;

import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.jspecify.annotations.Nullable;

/** Rows that stream from the engine. Closing the result set stops the work behind them. */
final class DurocResultSet extends AvaticaResultSet {
  private static final Pattern NEEDLESS_ZEROS = Pattern.compile("\\.?0+$");

  private final Optional<Execution> execution;

  DurocResultSet(
      AvaticaStatement statement, QueryState state, Meta.Signature signature, Meta.Frame firstFrame)
      throws SQLException {
    super(
        statement,
        state,
        Signatures.forAccessors(signature),
        new AvaticaResultSetMetaData(statement, null, signature),
        statement.connection.getTimeZone(),
        firstFrame);
    execution = ((DurocConnection) statement.connection).executionOf(statement);
  }

  @Override
  protected AvaticaResultSet execute() throws SQLException {
    return super.execute();
  }

  @Override
  public boolean next() throws SQLException {
    return Failures.unwrapping(super::next);
  }

  @Override
  public @Nullable String getString(int index) throws SQLException {
    String text = super.getString(index);
    if (text == null) {
      return null;
    }
    return switch (columnMetaDataList.get(index - 1).type.id) {
      case Types.DECIMAL -> getBigDecimal(index).toPlainString();
      case Types.TIME, Types.TIMESTAMP -> NEEDLESS_ZEROS.matcher(text).replaceFirst("");
      default -> text;
    };
  }

  @Override
  public @Nullable String getString(String label) throws SQLException {
    return getString(findColumn(label));
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(findColumn(label));
  }

  @Override
  public void close() {
    execution.ifPresent(Execution::resultSetClosed);
    super.close();
  }
}
