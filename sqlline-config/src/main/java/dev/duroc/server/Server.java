package dev.duroc.server;

import dev.duroc.session.Session;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.Trust;
import dev.duroc.web.Address;
import dev.duroc.web.Passwords;
import dev.duroc.web.WebServer;
import java.io.PrintStream;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A running server. */
public final class Server implements AutoCloseable {
  /** How long statements may go on once the server has been told to stop. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final long MILLIS_BETWEEN_SWEEPS = 500;

  private final Clients clients;
  private final WebServer web;
  private final Future<?> sweeping;

  private Server(Clients clients, WebServer web) {
    this.clients = clients;
    this.web = web;
    sweeping =
        web.timer()
            .scheduleWithFixedDelay(
                clients::sweep, 0, MILLIS_BETWEEN_SWEEPS, TimeUnit.MILLISECONDS);
  }

  /** Whatever {@code sessions} says, each is confined to the data directory and runs no code. */
  public static Server start(
      SessionOptions sessions,
      boolean allowWrite,
      Address address,
      Passwords passwords,
      Limits limits,
      PrintStream log) {
    SessionOptions confined =
        sessions.limitedTo(allowWrite ? Trust.CONFINED : Trust.READ_ONLY, limits.queryMemory());
    // A directory that cannot be opened is better reported now than to the first client.
    Session.open(confined).close();
    Clients clients = new Clients(confined, limits, new QueryLog(log));
    return new Server(clients, WebServer.start(address, new Endpoint(clients, passwords, limits)));
  }

  public URI url() {
    return web.url();
  }

  @Override
  public void close() {
    sweeping.cancel(false);
    try (web) {
      clients.stop(GRACE);
    }
  }
}
