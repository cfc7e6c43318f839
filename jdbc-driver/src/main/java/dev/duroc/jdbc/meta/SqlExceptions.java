package dev.duroc.jdbc.meta;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts diagnostics to JDBC exceptions. */
public final class SqlExceptions {
  public static final String CANNOT_CONNECT = "08001";
  public static final String NO_CONNECTION = "08003";
  public static final String BAD_PASSWORD = "28000";
  public static final String MISUSE = "55000";

  /** Carries an SQLException through Avatica's interfaces, which declare no checked exceptions. */
  private static final class Carrier extends RuntimeException {
    private static final long serialVersionUID = 1;

    Carrier(SQLException failure) {
      super(failure);
    }
  }

  private SqlExceptions() {}

  /** Calls a {@link DurocMeta}, and converts any failure to an SQLException. */
  public static <T extends @Nullable Object> T checked(Supplier<T> call) throws SQLException {
    try {
      return call.get();
    } catch (RuntimeException e) {
      throw of(e);
    }
  }

  public static RuntimeException unchecked(SQLException failure) {
    return new Carrier(failure);
  }

  public static RuntimeException unchecked(String state, String message) {
    return new Carrier(of(state, message));
  }

  public static SQLException of(Throwable thrown) {
    if (thrown instanceof Carrier && thrown.getCause() instanceof SQLException failure) {
      return failure;
    }
    DurocException explained = Exceptions.explain(thrown);
    Diagnostic diagnostic = explained.diagnostic();
    SQLException failure = of(diagnostic.code().sqlState(), message(diagnostic));
    failure.initCause(explained.getCause());
    return failure;
  }

  /** Creates the SQLException subclass that JDBC specifies for a SQLSTATE. */
  public static SQLException of(String state, String message) {
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state);
      case "22" -> new SQLDataException(message, state);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state);
      case "40" -> new SQLTransactionRollbackException(message, state);
      case "42" -> new SQLSyntaxErrorException(message, state);
      default -> new SQLException(message, state);
    };
  }

  /**
   * The exception for a JDBC feature that Duroc lacks. It avoids SQLSTATE 0A000, after which pools
   * would discard the connection.
   */
  public static SQLException unsupported(String feature) {
    return new SQLFeatureNotSupportedException(
        feature + " is not supported", ErrorCode.UNSUPPORTED.sqlState());
  }

  public static SQLException ofBatch(SQLException cause, long[] countsBefore) {
    return new BatchUpdateException(
        cause.getMessage(), cause.getSQLState(), 0, countsBefore, cause);
  }

  /**
   * A diagnostic's text without its prefix, since clients print "Error:" or "Warning:" themselves.
   */
  static String message(Diagnostic diagnostic) {
    return diagnostic.render().replaceFirst("^(error|warning): ", "");
  }
}
