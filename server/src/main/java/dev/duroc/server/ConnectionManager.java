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

/** A server's connections, and what they share. */
final class ConnectionManager {
  private static final String STOPPING = "57P01";

  /** Clients choose the ids, and Avatica's are UUIDs. */
  private static final int SHORTEST_SECRET_ID = 32;

  private static final int LONGEST_ID = 200;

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
    if (id.length() > LONGEST_ID
        || (owner.inProperties() && id.length() < SHORTEST_SECRET_ID)
        || byId.containsKey(id)) {
      throw SqlExceptions.unchecked(
          SqlExceptions.CANNOT_CONNECT,
          "a connection needs an id of its own, such as a random UUID");
    }
    if (byId.size() >= limits.connections()) {
      longestAsleep().orElseThrow(this::full).close();
    }
    byId.put(id, new ServerConnection(id, owner, clientKind, this));
  }

  Optional<ServerConnection> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  void forget(String id, ServerConnection connection) {
    byId.remove(id, connection);
  }

  void takeTurn(Runnable checkCancelled) {
    checkRunning();
    queryQueue.take(checkCancelled);
  }

  /** Frees what clients have left unused, left behind or kept too long. */
  void sweep() {
    for (ServerConnection connection : byId.values()) {
      try {
        connection.meta().dropResultsUnreadFor(limits.unreadTime(queryQueue.hasQueue()));
        connection.meta().stopStatementsOlderThan(limits.queryTime(), this::tooSlow);
        connection.restIfIdleFor(limits.idleTime());
      } catch (RuntimeException e) {
        log.fault(e);
      }
    }
  }

  /** Takes no more work, gives what is running some time to end, and then stops it. */
  void stop(Duration grace) {
    stopping = true;
    Stopwatch waited = Stopwatch.createStarted();
    while (!queryQueue.areAllFree() && waited.elapsed().compareTo(grace) < 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    byId.values().forEach(ServerConnection::close);
  }

  static RuntimeException gone() {
    return SqlExceptions.unchecked(
        SqlExceptions.NO_CONNECTION,
        "the server no longer has this connection: it was closed or idle, or the server restarted");
  }

  private Optional<ServerConnection> longestAsleep() {
    ServerConnection longest = null;
    Duration time = limits.idleTime();
    for (ServerConnection connection : byId.values()) {
      Duration asleep = connection.asleepFor().orElse(Duration.ZERO);
      if (asleep.compareTo(time) >= 0) {
        longest = connection;
        time = asleep;
      }
    }
    return Optional.ofNullable(longest);
  }

  private void checkRunning() {
    if (stopping) {
      throw SqlExceptions.unchecked(STOPPING, "the server is stopping");
    }
  }

  private DurocException tooSlow() {
    return Diagnostic.error(ErrorCode.CANCELLED, "the statement took too long, and was stopped")
        .because("the server allows each " + limits.queryTime().toSeconds() + " s")
        .fix("ask for less, or start the server with a higher `--query-timeout`")
        .toException();
  }

  private DurocException full() {
    return Diagnostic.error(ErrorCode.OVERLOADED, "the server has too many connections")
        .because("it allows " + limits.connections())
        .fix("close some, or start the server with a higher `--max-connections`")
        .toException();
  }
}
