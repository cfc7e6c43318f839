package dev.duroc.play;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.Session;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import dev.duroc.web.HttpExchange;
import dev.duroc.web.ListenAddress;
import dev.duroc.web.LoginAuthenticator;
import dev.duroc.web.WebServer;
import java.io.IOException;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The server behind the playground page. It listens on loopback, and accepts API requests only from
 * its own page, with a token.
 */
public final class Playground implements AutoCloseable {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);
  private static final int MAX_REQUEST_BYTES = 12 << 20;
  private static final int MAX_CONCURRENT_REQUESTS = 8;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "same-origin",
          "Cache-Control", "no-store");

  private final SessionOptions examplesOptions;
  private final @Nullable SessionOptions given;
  private final String token = LoginAuthenticator.generate();
  private final Semaphore permits = new Semaphore(MAX_CONCURRENT_REQUESTS);
  private final ExampleData examples;
  private final WebServer server;

  /** Starts serving the examples and, unless {@code given} is null, its data directory. */
  public Playground(HostProcess host, @Nullable SessionOptions given, int port) throws IOException {
    this.given = given == null ? null : given.limitedTo(TrustLevel.READ_ONLY, 0);
    this.examples = new ExampleData();
    this.examplesOptions =
        SessionOptions.of(host, examples.folder().toString(), TrustLevel.READ_ONLY);
    try {
      this.server = WebServer.start(ListenAddress.loopback(port), this::handle);
    } catch (RuntimeException e) {
      examples.close();
      throw e;
    }
  }

  /** The address to open. The token is in the URL's fragment, which browsers never send. */
  public URI address() {
    return server.url().resolve("/#token=" + token);
  }

  private void handle(HttpExchange exchange) throws IOException {
    HEADERS.forEach(exchange::setHeader);
    if (!isSameOrigin(exchange)) {
      exchange.respond(403, "Open the address that `duroc play` printed.");
    } else if (!exchange.path().startsWith("/api/")) {
      StaticAssets.serve(exchange);
    } else if (!hasToken(exchange)) {
      exchange.respond(401, "Open the address that `duroc play` printed, which holds its token.");
    } else if (!permits.tryAcquire()) {
      exchange.respond(503, "Too much is running at once. Try again in a moment.");
    } else {
      try {
        handleApi(exchange);
      } finally {
        permits.release();
      }
    }
  }

  /**
   * Checks Host and Origin, because another site's page can reach loopback, even under that site's
   * own host name.
   */
  private boolean isSameOrigin(HttpExchange exchange) {
    int port = server.url().getPort();
    return exchange
        .header("Host")
        .filter(Set.of(ListenAddress.LOOPBACK + ":" + port, "localhost:" + port)::contains)
        .filter(host -> exchange.header("Origin").orElse("http://" + host).equals("http://" + host))
        .isPresent();
  }

  private boolean hasToken(HttpExchange exchange) {
    return MessageDigest.isEqual(
        ("Bearer " + token).getBytes(UTF_8),
        exchange.header("Authorization").orElse("").getBytes(UTF_8));
  }

  private void handleApi(HttpExchange exchange) throws IOException {
    byte[] body = exchange.body(MAX_REQUEST_BYTES);
    if (body.length > MAX_REQUEST_BYTES) {
      exchange.respond(413, "A request may be 12 MB long.");
      return;
    }
    try {
      JsonNode request = JSON.readTree(body);
      byte[] content = request.has("content") ? request.get("content").binaryValue() : null;
      Source source = new Source("editor", request.path("text").asText());
      JsonResponse response = new JsonResponse(source);
      try {
        if (exchange.path().equals("/api/upload") && content != null) {
          examples.add(request.path("name").asText(), content);
        } else {
          dispatch(exchange.path(), request, source, response);
        }
      } catch (IOException | RuntimeException e) {
        Diagnostic problem = Exceptions.explain(e).diagnostic();
        response.report(problem.code() == ErrorCode.CANCELLED ? timeLimitExceeded() : problem);
      }
      exchange.respond(200, "application/json", JSON.writeValueAsBytes(response.json()));
    } catch (JacksonException e) {
      exchange.respond(400, "A request is a JSON object.");
    }
  }

  private void dispatch(String path, JsonNode request, Source source, JsonResponse response)
      throws IOException {
    SessionOptions options =
        given != null && request.path("folder").asText().equals("given") ? given : examplesOptions;
    try (Session session = Session.open(options)) {
      Future<?> timeout =
          server.timer().schedule(session::close, TIME_LIMIT.toSeconds(), TimeUnit.SECONDS);
      try {
        RequestHandler handler = new RequestHandler(session, options, source, response);
        switch (path) {
          case "/api/tables" -> {
            response.json().put("hasData", given != null);
            handler.listTables(examples.exercises());
          }
          case "/api/from-sql" -> handler.translateSql();
          case "/api/from-pig" -> handler.translatePig();
          case "/api/run" -> handler.run();
          case "/api/illustrate" -> handler.illustrate(request.path("step").asInt());
          case "/api/check" ->
              handler.check(exercise(request.path("exercise").asInt()), TIME_LIMIT);
          default -> throw unknown("request");
        }
      } finally {
        timeout.cancel(/* mayInterruptIfRunning= */ false);
      }
    }
  }

  private Exercise exercise(int index) {
    if (index < 0 || index >= examples.exercises().size()) {
      throw unknown("exercise");
    }
    return examples.exercises().get(index);
  }

  private static DurocException unknown(String what) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, "there is no such " + what).toException();
  }

  private static Diagnostic timeLimitExceeded() {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED,
            "this took more than " + TIME_LIMIT.toSeconds() + " s, and was stopped")
        .fix("`duroc run` has no such limit");
  }

  @Override
  public void close() throws IOException {
    try (examples) {
      server.close();
    }
  }
}
