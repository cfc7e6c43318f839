package dev.duroc.server;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.jdbc.meta.ClientKind;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.session.workspace.SessionOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A server's connections, and the resources that they share. */
final class ConnectionManager {
  private static final String STOPPING = "57P01";

  /**
   * The minimum length of an id that serves as a credential. Clients choose the ids, and Avatica's
   * are UUIDs.
   */
  private static final int MIN_SECRET_ID_LENGTH = 32;

  private static final int MAX_ID_LENGTH = 200;

  private final SessionOptions options;
  private final ServerLimits limits;
  private final QueryLog log;
  private final QueryQueue queryQueue;
  private final Map<String, ServerConnection> byId = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  ConnectionManager(SessionOptions options, ServerLimits limits, QueryLog log) {
    this.options = options;
    this.limits = limits;
    this.log = log;
    queryQueue = new QueryQueue(limits);
  }

  SessionOptions options() {
    return options;
  }

  QueryLog log() {
    return log;
  }

  QueryQueue queryQueue() {
    return queryQueue;
  }

  boolean isStopping() {
    return stopping;
  }

  synchronized void open(String id, ServerConnection.Owner owner, ClientKind clientKind) {
    checkRunning();
    if (id.length() > MAX_ID_LENGTH
        || (owner.inProperties() && id.length() < MIN_SECRET_ID_LENGTH)
        || byId.containsKey(id)) {
      throw SqlExceptions.unchecked(
          SqlExceptions.CANNOT_CONNECT,
          "a connection needs an id of its own, such as a random UUID");
    }
    if (byId.size() >= limits.connections()) {
      longestIdle().orElseThrow(this::tooManyConnections).close();
    }
    byId.put(id, new ServerConnection(id, owner, clientKind, this));
  }

  Optional<ServerConnection> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  void remove(String id, ServerConnection connection) {
    byId.remove(id, connection);
  }

  void acquireSlot(Runnable checkCancelled) {
    checkRunning();
    queryQueue.acquire(checkCancelled);
  }

  /** Frees unread results, statements past their time limit and idle sessions. */
  void sweep() {
    for (ServerConnection connection : byId.values()) {
      try {
        connection.meta().dropResultsUnreadFor(limits.unreadTime(queryQueue.hasWaiters()));
        connection.meta().stopStatementsOlderThan(limits.queryTime(), this::queryTimeout);
        connection.endTransactionIfIdleFor(limits.idleTransactionTime());
        connection.closeSessionIfIdleFor(limits.idleTime());
      } catch (RuntimeException e) {
        log.internalError(e);
      }
    }
  }

  /**
   * Stops accepting work, waits up to {@code grace} for running statements, and then cancels them.
   */
  void stop(Duration grace) {
    stopping = true;
    Stopwatch waited = Stopwatch.createStarted();
    while (!queryQueue.isIdle() && waited.elapsed().compareTo(grace) < 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    byId.values().forEach(ServerConnection::close);
  }

  static RuntimeException connectionGone() {
    return SqlExceptions.unchecked(
        SqlExceptions.NO_CONNECTION,
        "the server no longer has this connection: it was closed or idle, or the server restarted");
  }

  private Optional<ServerConnection> longestIdle() {
    ServerConnection longest = null;
    Duration time = limits.idleTime();
    for (ServerConnection connection : byId.values()) {
      Duration idle = connection.idleWithoutSession().orElse(Duration.ZERO);
      if (idle.compareTo(time) >= 0) {
        longest = connection;
        time = idle;
      }
    }
    return Optional.ofNullable(longest);
  }

  private void checkRunning() {
    if (stopping) {
      throw SqlExceptions.unchecked(STOPPING, "the server is stopping");
    }
  }

  private DurocException queryTimeout() {
    return Diagnostic.error(ErrorCode.CANCELLED, "the statement took too long, and was stopped")
        .because("the server allows each " + limits.queryTime().toSeconds() + " s")
        .fix("ask for less, or start the server with a higher `--query-timeout`")
        .toException();
  }

  private DurocException tooManyConnections() {
    return Diagnostic.error(ErrorCode.OVERLOADED, "the server has too many connections")
        .because("it allows " + limits.connections())
        .fix("close some, or start the server with a higher `--max-connections`")
        .toException();
  }
}
