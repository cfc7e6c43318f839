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
 * plan, with the settings of that moment, and ends with the JVM.
 */
final class SparkApplication {
  private static final String STANDALONE = "spark://";
  private static final int USUAL_PORT = 7077;
  private static final int CONNECT_MILLIS = 5000;
  private static final int SECONDS_BEFORE_NOTICE = 45;

  private static @Nullable SparkContext running;

  private final SparkSettings settings;

  SparkApplication(SparkSettings settings) {
    this.settings = settings;
  }

  /** A busy cluster may take minutes. If the wait is cancelled, the start goes on for next time. */
  SparkContext context(CancellationToken cancellation) {
    CompletableFuture<SparkContext> context =
        CompletableFuture.supplyAsync(() -> contextFor(settings), SparkApplication::inBackground);
    Runnable unwatch =
        cancellation.watch(() -> context.completeExceptionally(Exceptions.cancelled()));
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
        requireAnswer(master);
        running = new SparkContext(settings.toSpark());
      } catch (Exception e) {
        throw Diagnostic.error(ErrorCode.IO, "cannot start on Spark at `" + master + "`")
            .because(Throwables.getRootCause(e).toString().lines().findFirst().orElseThrow())
            .fix("check SPARK_MASTER and the `spark.*` settings, and that the cluster is up")
            .toException();
      }
      noticeIfStarved(running, new PrintStream(settings.errors(), true, UTF_8));
    }
    return running;
  }

  /** Spark itself would try for a minute, and then not say why it gave up. */
  private static void requireAnswer(String master) throws IOException {
    IOException failure = null;
    if (master.startsWith(STANDALONE)) {
      for (String address : Splitter.on(',').split(master.substring(STANDALONE.length()))) {
        HostAndPort peer = HostAndPort.fromString(address).withDefaultPort(USUAL_PORT);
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

  /** To wait for a busy cluster is right, but not in silence. */
  private static void noticeIfStarved(SparkContext context, PrintStream errors) {
    CompletableFuture.delayedExecutor(SECONDS_BEFORE_NOTICE, TimeUnit.SECONDS)
        .execute(
            () -> {
              // The driver counts as one.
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
