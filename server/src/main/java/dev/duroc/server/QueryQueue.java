package dev.duroc.server;

import com.google.common.base.Stopwatch;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/** The turns that statements take to run, first come first served. */
final class QueryQueue {
  /** Each holds one of Jetty's 200 threads, and some must be left for cancelling and fetching. */
  private static final int MOST_WAITING = 100;

  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(100);

  private final ServerLimits limits;
  private final Queue<Object> waiting = new ArrayDeque<>();
  private int taken;

  QueryQueue(ServerLimits limits) {
    this.limits = limits;
  }

  synchronized void take(Runnable checkCancelled) {
    if (waiting.size() >= MOST_WAITING) {
      throw refusal(MOST_WAITING + " more are waiting");
    }
    Object place = new Object();
    waiting.add(place);
    try {
      Stopwatch waited = Stopwatch.createStarted();
      while (taken >= limits.queries() || waiting.peek() != place) {
        checkCancelled.run();
        if (waited.elapsed().compareTo(limits.queueTime()) > 0) {
          throw refusal("none ended within " + limits.queueTime().toSeconds() + " s");
        }
        wait(BETWEEN_CHECKS.toMillis());
      }
      taken++;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Exceptions.cancelled();
    } finally {
      waiting.remove(place);
      notifyAll();
    }
  }

  synchronized void giveBack() {
    taken--;
    notifyAll();
  }

  synchronized boolean hasQueue() {
    return !waiting.isEmpty();
  }

  synchronized boolean areAllFree() {
    return taken == 0 && waiting.isEmpty();
  }

  private DurocException refusal(String why) {
    return Diagnostic.error(ErrorCode.OVERLOADED, "the server is too busy to run this")
        .because("it runs " + limits.queries() + " statements at a time, and " + why)
        .fix("try again later, or start the server with a higher `--max-queries`")
        .toException();
  }
}
