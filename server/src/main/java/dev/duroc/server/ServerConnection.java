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
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * One client connection. Its session opens on first use and closes after the idle timeout. If no
 * state was lost with the session, the client never notices, so a pooled connection may stay idle
 * forever.
 */
final class ServerConnection implements AdmissionControl {
  private static final int MAX_STATEMENTS = 10_000;

  /**
   * The user who opened a connection.
   *
   * @param inProperties whether the password came in the connection's properties. Later requests
   *     then carry no password, and are authenticated only by the connection's unguessable id.
   */
  record Owner(String user, String peer, boolean inProperties) {}

  private final ConnectionManager manager;
  private final Owner owner;
  private final SessionMeta meta;
  private final Meta.ConnectionHandle handle;
  private final Stopwatch idle = Stopwatch.createStarted();
  private @Nullable Session session;
  private int requests;
  private boolean closed;

  ServerConnection(String id, Owner owner, ClientKind clientKind, ConnectionManager manager) {
    this.manager = manager;
    this.owner = owner;
    handle = new Meta.ConnectionHandle(id);
    meta = new SessionMeta(id, this, clientKind, manager.options().trust() == TrustLevel.READ_ONLY);
  }

  Owner owner() {
    return owner;
  }

  SessionMeta meta() {
    return meta;
  }

  /** Handles a request, during which the connection is not idle. */
  <T> T serve(Supplier<T> work) {
    count(1);
    try {
      return work.get();
    } finally {
      count(-1);
    }
  }

  /** How long the connection has been idle, if it has no session and no request in progress. */
  synchronized Optional<Duration> idleWithoutSession() {
    return session == null && requests == 0 ? Optional.of(idle.elapsed()) : Optional.empty();
  }

  /**
   * Closes the session if it has been idle for {@code time}, and the whole connection too if the
   * client would notice.
   */
  void closeSessionIfIdleFor(Duration time) {
    Session old;
    boolean stateLost;
    synchronized (this) {
      if (session == null || requests > 0 || idle.elapsed().compareTo(time) < 0) {
        return;
      }
      old = session;
      session = null;
      stateLost = !old.isPristine();
      closed = stateLost;
    }
    old.close();
    if (stateLost) {
      close();
    }
  }

  /**
   * Rolls back a transaction that keeps other writers waiting, if its client has been idle for
   * {@code time}.
   */
  synchronized void endTransactionIfIdleFor(Duration time) {
    if (session != null
        && requests == 0
        && idle.elapsed().compareTo(time) >= 0
        && session.transactions().isWriting()) {
      session.transactions().timeOut(time);
    }
  }

  void close() {
    meta.closeConnection(handle);
  }

  @Override
  public synchronized Session session() {
    if (closed) {
      throw ConnectionManager.connectionGone();
    }
    if (session == null) {
      session = Session.open(manager.options());
      meta.restoreProperties(session);
    }
    return session;
  }

  @Override
  public synchronized Optional<Session> sessionIfOpen() {
    return Optional.ofNullable(session);
  }

  @Override
  public Permit admit(String sql, Runnable checkCancelled) {
    Stopwatch time = Stopwatch.createStarted();
    Permit logged =
        (rows, failure) ->
            manager.log().statement(owner.user(), owner.peer(), sql, time.elapsed(), rows, failure);
    if (sessionIfOpen().filter(open -> open.transactions().isWriting()).isPresent()) {
      // Every slot may be taken by a writer that waits for this one.
      return logged;
    }
    try {
      manager.acquireSlot(checkCancelled);
    } catch (RuntimeException e) {
      logged.end(0, SqlExceptions.of(e));
      throw e;
    }
    return (rows, failure) -> {
      manager.queryQueue().release();
      logged.end(rows, failure);
    };
  }

  @Override
  public long maxBufferedBytes() {
    return manager.options().memory() / 4;
  }

  @Override
  public int maxStatements() {
    return MAX_STATEMENTS;
  }

  @Override
  public void release() {
    manager.remove(handle.id, this);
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
