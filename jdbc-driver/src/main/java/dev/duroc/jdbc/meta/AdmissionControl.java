package dev.duroc.jdbc.meta;

import dev.duroc.session.Session;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Whoever owns a connection's session, and has a say in what runs on it. */
public interface AdmissionControl {
  /** Leave for one execution to run. */
  interface Permit {
    /** Called once, when the last row has been read or the execution has otherwise ended. */
    void end(long rows, @Nullable SQLException failure);
  }

  Session session();

  /** Waits until a text may run. {@code checkCancelled} throws if it is no longer wanted. */
  default Permit admit(String sql, Runnable checkCancelled) {
    return (rows, failure) -> {};
  }

  /** How much memory the results of a script may take, other than the last, which streams. */
  default long mostHeldBytes() {
    return Runtime.getRuntime().maxMemory() / 4;
  }

  /** How many statements may be open at once. */
  default int mostStatements() {
    return Integer.MAX_VALUE;
  }

  /** Called when the connection has closed. */
  default void release() {}
}
