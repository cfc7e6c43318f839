package dev.duroc.jdbc.meta;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableBiMap;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.session.TransactionControl;
import dev.duroc.sqlparser.tree.TransactionStatement.Isolation;
import dev.duroc.sqlparser.tree.TransactionStatement.Modes;
import java.sql.Connection;
import java.util.function.Consumer;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;

/**
 * Translates between a connection's properties and the state of its session, which SQL can change
 * too.
 */
final class SessionProperties {
  private static final ImmutableBiMap<Isolation, Integer> LEVELS =
      ImmutableBiMap.of(
          Isolation.READ_COMMITTED, Connection.TRANSACTION_READ_COMMITTED,
          Isolation.REPEATABLE_READ, Connection.TRANSACTION_REPEATABLE_READ,
          Isolation.SERIALIZABLE, Connection.TRANSACTION_SERIALIZABLE);

  private SessionProperties() {}

  /** Returns a session's properties. It stays read-only if it is {@code alwaysReadOnly}. */
  static Meta.ConnectionProperties of(TransactionControl session, boolean alwaysReadOnly) {
    Modes modes = session.modes();
    return new ConnectionPropertiesImpl(
        session.isAutoCommit(),
        alwaysReadOnly || Boolean.TRUE.equals(modes.readOnly()),
        LEVELS.get(modes.isolation()),
        null,
        session.schema());
  }

  /** Applies the properties that are given, and that differ from the session's. */
  static void apply(
      Meta.ConnectionProperties wanted,
      boolean alwaysReadOnly,
      TransactionControl session,
      Consumer<Diagnostic> warnings) {
    Boolean autoCommit = wanted.isAutoCommit();
    if (autoCommit != null && autoCommit != session.isAutoCommit()) {
      session.setAutoCommit(autoCommit, warnings);
    }
    Modes current = session.modes();
    Integer level = wanted.getTransactionIsolation();
    // JDBC lets a driver give a higher level than was asked for.
    Modes modes =
        new Modes(
            level == null
                ? current.isolation()
                : LEVELS.inverse().getOrDefault(level, Isolation.READ_COMMITTED),
            (alwaysReadOnly || wanted.isReadOnly() == null)
                ? current.readOnly()
                : wanted.isReadOnly());
    if (!modes.equals(current)) {
      session.setModes(modes);
    }
    String schema = wanted.getSchema();
    if (!Strings.isNullOrEmpty(schema) && !schema.equals(session.schema())) {
      session.setSchema(schema);
    }
  }
}
