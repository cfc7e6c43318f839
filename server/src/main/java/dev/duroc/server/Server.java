package dev.duroc.server;

import dev.duroc.session.Session;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import dev.duroc.web.ListenAddress;
import dev.duroc.web.LoginAuthenticator;
import dev.duroc.web.WebServer;
import java.io.PrintStream;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A running JDBC server, which serves a data directory over Avatica's protocol. */
public final class Server implements AutoCloseable {
  /** How long statements may keep running once the server has been told to stop. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final long SWEEP_INTERVAL_MILLIS = 500;

  private final ConnectionManager connections;
  private final WebServer web;
  private final Future<?> sweeping;

  private Server(ConnectionManager connections, WebServer web) {
    this.connections = connections;
    this.web = web;
    sweeping =
        web.timer()
            .scheduleWithFixedDelay(
                connections::sweep, 0, SWEEP_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * Starts a server. Regardless of {@code sessions}, every session is confined to the data
   * directory and runs no code.
   */
  public static Server start(
      SessionOptions sessions,
      boolean allowWrite,
      ListenAddress address,
      LoginAuthenticator authenticator,
      ServerLimits limits,
      PrintStream log) {
    SessionOptions confined =
        sessions.limitedTo(
            allowWrite ? TrustLevel.CONFINED : TrustLevel.READ_ONLY, limits.queryMemory());
    // Report a directory that cannot be opened now, rather than to the first client.
    Session.open(confined).close();
    ConnectionManager connections = new ConnectionManager(confined, limits, new QueryLog(log));
    return new Server(
        connections,
        WebServer.start(address, new AvaticaEndpoint(connections, authenticator, limits)));
  }

  public URI url() {
    return web.url();
  }

  @Override
  public void close() {
    sweeping.cancel(false);
    try (web) {
      connections.stop(GRACE);
    }
  }
}
