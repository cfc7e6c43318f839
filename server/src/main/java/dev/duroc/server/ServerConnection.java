package dev.duroc.server;

import com.google.common.base.Stopwatch;
import dev.duroc.jdbc.meta.AdmissionControl;
import dev.duroc.jdbc.meta.ClientKind;
import dev.duroc.jdbc.meta.SessionMeta;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.session.Session;
import dev.duroc.session.workspace.TrustLevel;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * One connection. Its session opens when it is first needed and closes when it has long been idle.
 * If nothing was lost with it, the client never finds out, and so a pool may idle for ever.
 */
final class ServerConnection implements AdmissionControl {
  private static final int MOST_STATEMENTS = 10_000;

  /**
   * Who opened a connection.
   *
   * @param inProperties whether the password came among the connection's properties. Its later
   *     requests then carry none, and only its id, which nobody can guess, shows them to be its
   *     own.
   */
  record Owner(String user, String peer, boolean inProperties) {}

  private final ConnectionManager all;
  private final Owner owner;
  private final SessionMeta meta;
  private final Meta.ConnectionHandle handle;
  private final Stopwatch idle = Stopwatch.createStarted();
  private @Nullable Session session;
  private int requests;
  private boolean closed;

  ServerConnection(String id, Owner owner, ClientKind clientKind, ConnectionManager all) {
    this.all = all;
    this.owner = owner;
    handle = new Meta.ConnectionHandle(id);
    meta = new SessionMeta(id, this, clientKind, all.options().trust() == TrustLevel.READ_ONLY);
  }

  Owner owner() {
    return owner;
  }

  SessionMeta meta() {
    return meta;
  }

  /** Does the work of a request, during which the connection is not idle. */
  <T> T serve(Supplier<T> work) {
    count(1);
    try {
      return work.get();
    } finally {
      count(-1);
    }
  }

  /** For how long it has had no session and no request, if that is so. */
  synchronized Optional<Duration> asleepFor() {
    return session == null && requests == 0 ? Optional.of(idle.elapsed()) : Optional.empty();
  }

  /** Closes the session if it is idle, and the whole connection if the client would notice. */
  void restIfIdleFor(Duration time) {
    Session old;
    boolean noticed;
    synchronized (this) {
      if (session == null || requests > 0 || idle.elapsed().compareTo(time) < 0) {
        return;
      }
      old = session;
      session = null;
      Meta.ConnectionProperties state = meta.connectionSync(handle, new ConnectionPropertiesImpl());
      // With auto-commit off, a session remembers whether a rollback would have anything to undo.
      noticed = !old.isAsNew() || !(state.isAutoCommit() || state.isReadOnly());
      closed = noticed;
    }
    old.close();
    if (noticed) {
      close();
    }
  }

  void close() {
    meta.closeConnection(handle);
  }

  @Override
  public synchronized Session session() {
    if (closed) {
      throw ConnectionManager.gone();
    }
    if (session == null) {
      session = Session.open(all.options());
    }
    return session;
  }

  @Override
  public Permit admit(String sql, Runnable checkCancelled) {
    Stopwatch time = Stopwatch.createStarted();
    Permit logged =
        (rows, failure) ->
            all.log().statement(owner.user(), owner.peer(), sql, time.elapsed(), rows, failure);
    try {
      all.takeTurn(checkCancelled);
    } catch (RuntimeException e) {
      logged.end(0, SqlExceptions.of(e));
      throw e;
    }
    return (rows, failure) -> {
      all.queryQueue().giveBack();
      logged.end(rows, failure);
    };
  }

  @Override
  public long mostHeldBytes() {
    return all.options().memory() / 4;
  }

  @Override
  public int mostStatements() {
    return MOST_STATEMENTS;
  }

  @Override
  public void release() {
    all.forget(handle.id, this);
    Session old;
    synchronized (this) {
      closed = true;
      old = session;
      session = null;
    }
    if (old != null) {
      old.close();
    }
  }

  private synchronized void count(int change) {
    requests += change;
    idle.reset().start();
  }
}
