package sqlline;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;

/**
 * A sqlline that lets a subclass run statements itself. sqlline would cut them at every semicolon.
 */
public abstract class OpenSqlLine extends SqlLine {
  /** Whether {@link #execute} should get this input, in place of sqlline. */
  protected abstract boolean takes(String input);

  /** Runs input that {@link #takes} accepted, and says whether it succeeded. */
  protected abstract boolean execute(String input, DispatchCallback callback);

  @Override
  final void dispatch(String input, DispatchCallback callback) {
    if (!takes(input)) {
      super.dispatch(input, callback);
    } else if (execute(input, callback)) {
      callback.setToSuccess();
    } else {
      callback.setToFailure();
    }
  }

  /** Handles input as if it had been typed, and says whether it succeeded. */
  protected final boolean enter(String input) {
    DispatchCallback callback = new DispatchCallback();
    dispatch(input, callback);
    return !callback.isFailure();
  }

  /** Does what {@code !connect} does, with properties that need not be text. */
  protected final void connect(String driver, String url, Properties properties)
      throws SQLException {
    DatabaseConnection connection = new DatabaseConnection(this, driver, url, "", "", properties);
    getDatabaseConnections().setConnection(connection);
    connection.getConnection();
  }

  protected final Optional<Connection> currentConnection() {
    return Optional.ofNullable(getDatabaseConnection()).map(current -> current.connection);
  }

  /** Whether {@code !record} is on, which sees only what sqlline itself prints. */
  protected final boolean isRecording() {
    return getRecordOutputFile() != null;
  }

  /** Prints rows in the format that {@code !outputformat} chose. */
  protected final void printRows(ResultSet rows, DispatchCallback callback) throws SQLException {
    print(rows, callback);
  }
}
