package dev.duroc.jdbc;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.session.Faults;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns diagnostics into JDBC's exceptions and warnings. */
final class Failures {
  private static final String CANNOT_CONNECT = "08001";

  /** Takes a finished exception through Avatica's interfaces, which declare none. */
  static final class Carrier extends RuntimeException {
    private static final long serialVersionUID = 1;

    Carrier(SQLException failure) {
      super(failure);
    }
  }

  /** Something that Avatica does for JDBC. */
  interface Call<T extends @Nullable Object> {
    T call() throws SQLException;
  }

  private Failures() {}

  /** Makes a call, and takes any failure out of the wrapping that Avatica gives it. */
  static <T extends @Nullable Object> T unwrapping(Call<T> call) throws SQLException {
    try {
      return call.call();
    } catch (SQLException | RuntimeException e) {
      throw of(e);
    }
  }

  static SQLException of(Throwable thrown) {
    for (Throwable cause : Throwables.getCausalChain(thrown)) {
      if (cause instanceof Carrier && cause.getCause() instanceof SQLException failure) {
        return failure;
      }
    }
    if (thrown instanceof SQLException failure && failure.getCause() == null) {
      return failure;
    }
    DurocException explained = Faults.explain(thrown);
    String message = message(explained.diagnostic());
    String state = explained.diagnostic().code().sqlState();
    return switch (state.substring(0, 2)) {
      case "22" -> new SQLDataException(message, state, explained.getCause());
      case "23" ->
          new SQLIntegrityConstraintViolationException(message, state, explained.getCause());
      case "42" -> new SQLSyntaxErrorException(message, state, explained.getCause());
      default -> new SQLException(message, state, explained.getCause());
    };
  }

  static SQLException cannotConnect(RuntimeException thrown) {
    return new SQLNonTransientConnectionException(
        message(Faults.explain(thrown).diagnostic()), CANNOT_CONNECT);
  }

  static SQLException timedOut(int seconds) {
    return new SQLTimeoutException(
        "no result after " + seconds + " s, which is the query timeout",
        ErrorCode.CANCELLED.sqlState());
  }

  /** The first of a chain of warnings, or null if there are none. */
  static @Nullable SQLWarning warnings(List<Diagnostic> diagnostics) {
    SQLWarning first = null;
    for (Diagnostic diagnostic : Lists.reverse(diagnostics)) {
      SQLWarning warning = new SQLWarning(message(diagnostic), ErrorCode.WARNING.sqlState());
      warning.setNextWarning(first);
      first = warning;
    }
    return first;
  }

  /** Clients say "Error:" or "Warning:" themselves. */
  private static String message(Diagnostic diagnostic) {
    return diagnostic.render().replaceFirst("^(error|warning): ", "");
  }
}
