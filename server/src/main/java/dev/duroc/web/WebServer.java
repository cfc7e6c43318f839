package dev.duroc.web;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.net.SocketException;
import java.net.URI;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.calcite.avatica.server.DelegatingAvaticaHandler;
import org.apache.calcite.avatica.server.HttpServer;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Avatica's HTTP server, bound to one address, with a single handler for all requests. */
public final class WebServer implements AutoCloseable {
  /** Handles a request. It is called from many threads at once. */
  public interface Handler {
    void handle(HttpExchange exchange) throws IOException;
  }

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("duroc-server").build());
  private final ListenAddress address;
  private final HttpServer server;

  private WebServer(ListenAddress address, Handler handler) {
    this.address = address;
    timer.setRemoveOnCancelPolicy(true);
    timer.prestartAllCoreThreads();
    server =
        new HttpServer(
            address.port(),
            new DelegatingAvaticaHandler(adapt(handler)),
            null,
            null,
            tls(address)) {
          @Override
          protected ServerConnector getServerConnector() {
            ServerConnector connector = super.getServerConnector();
            connector.setHost(address.host());
            ErrorHandler errors = new ErrorHandler();
            errors.setShowStacks(false);
            connector.getServer().setErrorHandler(errors);
            return connector;
          }
        };
  }

  public static WebServer start(ListenAddress address, Handler handler) {
    WebServer web = new WebServer(address, handler);
    try {
      web.server.start();
      return web;
    } catch (RuntimeException e) {
      web.close();
      Throwable cause = Throwables.getRootCause(e);
      throw (cause instanceof SocketException || address.keystore() == null
              ? Diagnostic.error(
                      ErrorCode.IO,
                      "cannot listen on " + HostAndPort.fromParts(address.host(), address.port()))
                  .fix("choose another port with `--port`, or another address with `--host`")
              : Diagnostic.error(
                      ErrorCode.IO, "cannot use the keystore `" + address.keystore() + "`")
                  .fix(
                      "name a PKCS #12 or JKS file, and put its password in DUROC_KEYSTORE_PASSWORD"))
          .because(String.valueOf(cause.getMessage()))
          .toException();
    }
  }

  public URI url() {
    return URI.create(
        (address.keystore() == null ? "http://" : "https://")
            + HostAndPort.fromParts(address.host(), server.getPort()));
  }

  /** A scheduler for short tasks, which runs until the server is closed. */
  public ScheduledExecutorService timer() {
    return timer;
  }

  @Override
  public void close() {
    server.stop();
    timer.shutdownNow();
  }

  private AbstractHandler adapt(Handler handler) {
    return new AbstractHandler() {
      @Override
      public void handle(
          String target, Request base, HttpServletRequest request, HttpServletResponse response)
          throws IOException {
        base.setHandled(true);
        HttpExchange exchange = new HttpExchange(request, response, timer);
        try {
          handler.handle(exchange);
        } finally {
          exchange.finish();
        }
      }
    };
  }

  private static SslContextFactory.@Nullable Server tls(ListenAddress address) {
    ListenAddress.Keystore keystore = address.keystore();
    if (keystore == null) {
      return null;
    }
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setKeyStorePath(keystore.file().toString());
    tls.setKeyStorePassword(keystore.password());
    return tls;
  }
}
