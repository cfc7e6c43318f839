package dev.duroc.jdbc;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.session.Session;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.NoSuchStatementException;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.apache.calcite.avatica.util.Casing;
import org.jspecify.annotations.Nullable;

/** A connection, which is a session. {@code unwrap(Session.class)} gives the session itself. */
final class DurocConnection extends AvaticaConnection {
  private final Session session;
  private final Runnable releaseSession;
  private final List<Diagnostic> warnings = new CopyOnWriteArrayList<>();

  DurocConnection(
      UnregisteredDriver driver,
      String url,
      String user,
      Session session,
      Runnable releaseSession) {
    // Avatica gets none of the client's properties, some of which would name classes to load.
    super(driver, new DurocFactory(), url, new Properties());
    this.session = session;
    this.releaseSession = releaseSession;
    info.setProperty("user", user);
    properties.put(InternalProperty.CASE_SENSITIVE, false);
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
  }

  Session session() {
    return session;
  }

  Optional<Execution> executionOf(AvaticaStatement statement) {
    return ((DurocMeta) meta).executionOf(statement.handle);
  }

  @Nullable SQLWarning warningsOf(AvaticaStatement statement) {
    return Failures.warnings(executionOf(statement).map(Execution::warnings).orElse(List.of()));
  }

  /** Opens the next result of a statement that held several, if there is one. */
  @Nullable AvaticaResultSet nextResultOf(AvaticaStatement statement) throws SQLException {
    Optional<Execution.Started> next = executionOf(statement).flatMap(Execution::nextResult);
    return next.isEmpty()
        ? null
        : new DurocResultSet(
                statement, new QueryState(), next.get().signature(), next.get().firstFrame())
            .execute();
  }

  void warn(Diagnostic warning) {
    warnings.add(warning);
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return Failures.warnings(warnings);
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings.clear();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    if (autoCommit != getAutoCommit()) {
      session.commit();
    }
    super.setAutoCommit(autoCommit);
  }

  @Override
  public void rollback() throws SQLException {
    try {
      super.rollback();
    } catch (DurocException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return Failures.unwrapping(() -> super.prepareStatement(sql, type, concurrency, holdability));
  }

  @Override
  protected ResultSet executeQueryInternal(
      AvaticaStatement statement,
      Meta.Signature signature,
      Meta.Frame firstFrame,
      QueryState state,
      boolean isUpdate)
      throws SQLException {
    return Failures.unwrapping(
        () -> super.executeQueryInternal(statement, signature, firstFrame, state, isUpdate));
  }

  @Override
  protected Meta.ExecuteResult prepareAndExecuteInternal(
      AvaticaStatement statement, String sql, long maxRowCount)
      throws SQLException, NoSuchStatementException {
    try {
      return super.prepareAndExecuteInternal(statement, sql, maxRowCount);
    } catch (RuntimeException e) {
      throw Failures.of(e);
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      for (AvaticaStatement statement : statementMap.values()) {
        executionOf(statement).ifPresent(Execution::cancel);
        statement.close();
      }
    } finally {
      super.close();
      releaseSession.run();
    }
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == Session.class ? type.cast(session) : super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type == Session.class || super.isWrapperFor(type);
  }
}
