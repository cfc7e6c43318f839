package dev.duroc.jdbc;

import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.jdbc.meta.DurocMeta;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** The warnings of a connection or of a statement, since they were last cleared. */
final class WarningChain {
  private final DurocMeta meta;
  private final int statementId;
  private @Nullable SQLWarning first;

  WarningChain(DurocMeta meta, int statementId) {
    this.meta = meta;
    this.statementId = statementId;
  }

  synchronized @Nullable SQLWarning get() {
    for (String message : meta.takeWarnings(statementId)) {
      SQLWarning warning = new SQLWarning(message, ErrorCode.WARNING.sqlState());
      if (first == null) {
        first = warning;
      } else {
        first.setNextWarning(warning);
      }
    }
    return first;
  }

  synchronized void clear() {
    meta.takeWarnings(statementId);
    first = null;
  }
}
