package dev.duroc.server;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.jdbc.meta.Audience;
import dev.duroc.jdbc.meta.Extensions;
import dev.duroc.jdbc.meta.Failures;
import dev.duroc.web.Exchange;
import dev.duroc.web.Passwords;
import dev.duroc.web.WebServer;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.remote.Service;

/**
 * Answers Avatica's protocol on any path. Each of its errors has the status 500, the only one whose
 * message Avatica's client shows; after a 503 it would send the request again, for ever.
 */
record Endpoint(Clients clients, Passwords passwords, Limits limits) implements WebServer.Handler {
  /** The most that is read of a request with no password in its headers. */
  private static final int MOST_ANONYMOUS_BYTES = 1 << 20;

  private static final Duration HEARTBEAT = Duration.ofSeconds(2);

  @Override
  public void handle(Exchange exchange) throws IOException {
    if (exchange.method().matches("GET|HEAD") && exchange.path().equals("/health")) {
      boolean stopping = clients.isStopping();
      exchange.respond(stopping ? HTTP_UNAVAILABLE : HTTP_OK, stopping ? "stopping" : "ok");
    } else if (!exchange.method().equals("POST")) {
      exchange.respond(
          HTTP_BAD_METHOD, "This is a Duroc server. Connect to it with a JDBC driver.");
    } else if (exchange.header("Origin").isPresent()) {
      // A browser that remembers the password would send it for any page that asked.
      exchange.respond(HTTP_FORBIDDEN, "Web pages cannot use this server.");
    } else {
      post(exchange);
    }
  }

  private void post(Exchange exchange) throws IOException {
    Optional<String> user;
    try {
      user = exchange.login().filter(login -> accept(login, exchange)).map(Exchange.Login::user);
    } catch (DurocException swamped) {
      fail(exchange, Encoding.of(exchange.body(MOST_ANONYMOUS_BYTES)), swamped, List.of());
      return;
    }
    int limit =
        user.isPresent()
            ? limits.requestBytes()
            : Math.min(limits.requestBytes(), MOST_ANONYMOUS_BYTES);
    byte[] body = exchange.body(limit);
    Encoding encoding = Encoding.of(body);
    Optional<Message> message =
        body.length > limit ? Optional.empty() : Message.read(body, encoding);
    if (user.isEmpty()
        && (exchange.login().isPresent() || message.filter(this::needsNoHeader).isEmpty())) {
      exchange.setHeader("WWW-Authenticate", "Basic realm=\"Duroc\", charset=\"UTF-8\"");
      exchange.respond(HTTP_UNAUTHORIZED, "A user name and a password are needed.");
    } else if (message.isEmpty()) {
      fail(exchange, encoding, body.length > limit ? tooLarge() : malformed(), List.of());
    } else {
      answer(exchange, encoding, message.get(), user);
    }
  }

  private void answer(Exchange exchange, Encoding encoding, Message message, Optional<String> user)
      throws IOException {
    Optional<Client> client =
        clients
            .find(message.connectionId())
            .filter(it -> user.map(it.owner().user()::equals).orElse(it.owner().inProperties()));
    Supplier<List<String>> warnings =
        () -> client.map(it -> it.meta().takeWarnings(message.statement().id)).orElse(List.of());
    Runnable cancel = () -> client.ifPresent(it -> it.meta().cancel(message.statement()));
    Future<?> heartbeat =
        exchange.keepAlive(encoding.contentType, encoding.padding(), HEARTBEAT, cancel);
    try {
      Service.Response response =
          message.request() instanceof Service.OpenConnectionRequest request
              ? open(request, user, exchange)
              : serve(client.orElseThrow(Clients::gone), message, exchange);
      exchange.respond(
          HTTP_OK,
          encoding.contentType,
          encoding.write(response, new Extensions(warnings.get(), List.of())));
    } catch (IOException lost) {
      cancel.run();
      throw lost;
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(exchange, encoding, e, warnings.get());
    } finally {
      heartbeat.cancel(false);
    }
  }

  /** Of the client's properties only the login is read. Others could name classes or files. */
  private Service.Response open(
      Service.OpenConnectionRequest request, Optional<String> user, Exchange exchange) {
    Map<String, String> properties = requireNonNullElse(request.info, Map.of());
    Exchange.Login login =
        new Exchange.Login(
            requireNonNullElse(properties.get("user"), ""),
            requireNonNullElse(properties.get("password"), ""));
    if (user.isEmpty() && !accept(login, exchange)) {
      throw Failures.unchecked(Failures.BAD_PASSWORD, "the user name or the password is wrong");
    }
    clients.open(
        request.connectionId,
        new Client.Owner(user.orElse(login.user()), exchange.peer(), user.isEmpty()),
        properties.containsKey(Extensions.DRIVER_PROPERTY) ? Audience.DUROC : Audience.OTHER);
    return new Service.OpenConnectionResponse();
  }

  private static Service.Response serve(Client client, Message message, Exchange exchange) {
    if (exchange.header(Extensions.CANCEL_HEADER).isPresent()) {
      client.meta().cancel(message.statement());
      return new Service.CloseStatementResponse();
    }
    return client.serve(() -> message.applyTo(client.meta()));
  }

  /** Tools that are set up for Avatica's client pass the password as a connection property. */
  private boolean needsNoHeader(Message message) {
    return message.request() instanceof Service.OpenConnectionRequest request
        ? request.info != null && request.info.containsKey("password")
        : clients.find(message.connectionId()).filter(it -> it.owner().inProperties()).isPresent();
  }

  private boolean accept(Exchange.Login login, Exchange exchange) {
    boolean accepted = passwords.accept(login.user(), login.password(), exchange.peer());
    if (!accepted) {
      clients.log().refusedLogin(exchange.peer());
    }
    return accepted;
  }

  private void fail(Exchange exchange, Encoding encoding, Throwable thrown, List<String> warnings)
      throws IOException {
    SQLException failure = Failures.of(thrown);
    String state = failure.getSQLState();
    if (state.equals(ErrorCode.INTERNAL.sqlState())) {
      clients.log().fault(failure);
    }
    int code =
        state.equals(Failures.NO_CONNECTION)
            ? Service.ErrorResponse.MISSING_CONNECTION_ERROR_CODE
            : 0;
    Service.Response error =
        new Service.ErrorResponse(
            List.of(), failure.getMessage(), code, state, AvaticaSeverity.ERROR, null);
    List<Long> counts =
        failure instanceof BatchUpdateException batch
            ? Longs.asList(batch.getLargeUpdateCounts())
            : List.of();
    exchange.respond(
        HTTP_INTERNAL_ERROR,
        encoding.contentType,
        encoding.write(error, new Extensions(warnings, counts)));
  }

  private DurocException tooLarge() {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the request is too large")
        .because("the server takes " + (limits.requestBytes() >> 20) + " MB at a time")
        .fix("send smaller batches, or start the server with a higher `--max-request`")
        .toException();
  }

  private static RuntimeException malformed() {
    return Failures.unchecked("08P01", "the request is not one of Avatica's protocol");
  }
}
