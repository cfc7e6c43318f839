package dev.duroc.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.runtime.CancellationToken;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * The Spark application of this JVM, which can have only one. It starts when a session first runs a
 * plan, with the settings at that time, and ends with the JVM.
 */
final class SparkApplication {
  private static final String STANDALONE = "spark://";
  private static final int DEFAULT_PORT = 7077;
  private static final int CONNECT_MILLIS = 5000;
  private static final int SECONDS_BEFORE_NOTICE = 45;

  private static @Nullable SparkContext running;

  private final SparkSettings settings;

  SparkApplication(SparkSettings settings) {
    this.settings = settings;
  }

  /**
   * Returns the context, starting it if necessary, which can take minutes on a busy cluster. If the
   * wait is cancelled, startup continues for the next call.
   */
  SparkContext context(CancellationToken cancellation) {
    CompletableFuture<SparkContext> context =
        CompletableFuture.supplyAsync(() -> contextFor(settings), SparkApplication::inBackground);
    Runnable unwatch =
        cancellation.onCancel(() -> context.completeExceptionally(Exceptions.cancelled()));
    try {
      return context.join();
    } catch (CompletionException e) {
      throw Exceptions.explain(e);
    } finally {
      unwatch.run();
    }
  }

  private static void inBackground(Runnable start) {
    Thread thread = new Thread(start, "duroc-spark-start");
    thread.setDaemon(true);
    thread.start();
  }

  private static synchronized SparkContext contextFor(SparkSettings settings) {
    String master = settings.master();
    if (running != null && !running.master().equals(master)) {
      running.stop();
    }
    if (running == null || running.isStopped()) {
      try {
        requireReachable(master);
        running = new SparkContext(settings.toSpark());
      } catch (Exception e) {
        throw Diagnostic.error(ErrorCode.IO, "cannot start on Spark at `" + master + "`")
            .because(Throwables.getRootCause(e).toString().lines().findFirst().orElseThrow())
            .fix("check SPARK_MASTER and the `spark.*` settings, and that the cluster is up")
            .toException();
      }
      scheduleNoExecutorNotice(running, new PrintStream(settings.errors(), true, UTF_8));
    }
    return running;
  }

  /**
   * Fails fast if no standalone master is reachable. Spark itself would retry for a minute, and
   * then not say why it gave up.
   */
  private static void requireReachable(String master) throws IOException {
    IOException failure = null;
    if (master.startsWith(STANDALONE)) {
      for (String address : Splitter.on(',').split(master.substring(STANDALONE.length()))) {
        HostAndPort peer = HostAndPort.fromString(address).withDefaultPort(DEFAULT_PORT);
        try (Socket socket = new Socket()) {
          socket.connect(new InetSocketAddress(peer.getHost(), peer.getPort()), CONNECT_MILLIS);
          return;
        } catch (IOException e) {
          failure = e;
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Prints a notice if no executor has started after a while, so that the wait for a busy cluster
   * is not silent.
   */
  private static void scheduleNoExecutorNotice(SparkContext context, PrintStream errors) {
    CompletableFuture.delayedExecutor(SECONDS_BEFORE_NOTICE, TimeUnit.SECONDS)
        .execute(
            () -> {
              // The driver counts as one executor.
              if (!context.isLocal()
                  && !context.isStopped()
                  && context.getExecutorMemoryStatus().size() == 1) {
                errors.println(
                    "note: still waiting for Spark to start an executor; the cluster may be"
                        + " busy, or have less room than `spark.executor.memory` and `.cores` ask for");
              }
            });
  }
}
