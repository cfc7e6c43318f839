package dev.duroc.jdbc;

import com.google.common.base.Stopwatch;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.jdbc.meta.SqlExceptions;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Enforces the query timeout of one execution. It cancels the work on request, or once the calls
 * that fetch its results have together exceeded the timeout. Time between those calls does not
 * count.
 */
final class TimeoutWatchdog {
  /**
   * A cancellation can overtake the request that it is meant for, so it is resent at this interval
   * until that request ends.
   */
  private static final long RESEND_MILLIS = 200;

  private final Runnable stop;
  private final ScheduledExecutorService timer;
  private final int timeoutSeconds;
  private final Stopwatch waited = Stopwatch.createUnstarted();
  private final List<Future<?>> scheduled = new ArrayList<>();
  private volatile boolean timedOut;

  TimeoutWatchdog(Runnable stop, ScheduledExecutorService timer, int timeoutSeconds) {
    this.stop = stop;
    this.timer = timer;
    this.timeoutSeconds = timeoutSeconds;
  }

  <T> T waitFor(Supplier<T> call) throws SQLException {
    begin();
    try {
      return call.get();
    } catch (RuntimeException e) {
      SQLException failure = SqlExceptions.of(e);
      if (timedOut && ErrorCode.CANCELLED.sqlState().equals(failure.getSQLState())) {
        throw new SQLTimeoutException(
            "no result after " + timeoutSeconds + " s, which is the query timeout",
            failure.getSQLState(),
            failure);
      }
      throw failure;
    } finally {
      end();
    }
  }

  /** Cancels the execution. May be called from any thread. */
  synchronized void cancel() {
    stop.run();
    if (waited.isRunning()) {
      scheduleCancel(RESEND_MILLIS, false);
    }
  }

  private synchronized void begin() {
    waited.start();
    if (timeoutSeconds > 0) {
      scheduleCancel(Duration.ofSeconds(timeoutSeconds).minus(waited.elapsed()).toMillis(), true);
    }
  }

  private synchronized void end() {
    waited.stop();
    scheduled.forEach(task -> task.cancel(false));
    scheduled.clear();
  }

  private void scheduleCancel(long millis, boolean isTimeout) {
    scheduled.add(
        timer.scheduleWithFixedDelay(
            () -> sendCancel(isTimeout), millis, RESEND_MILLIS, TimeUnit.MILLISECONDS));
  }

  private synchronized void sendCancel(boolean isTimeout) {
    if (waited.isRunning()) {
      timedOut = timedOut || isTimeout;
      stop.run();
    }
  }
}
