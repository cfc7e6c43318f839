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
 * Watches over one execution: it cancels the work when asked to, or once the calls for its results
 * have together taken as long as the query timeout. Time between those calls does not count.
 */
final class TimeoutWatchdog {
  /** A cancel can overtake the request that it is meant for, so it is sent until that has ended. */
  private static final long REMINDER_MILLIS = 200;

  private final Runnable stop;
  private final ScheduledExecutorService timer;
  private final int timeoutSeconds;
  private final Stopwatch waited = Stopwatch.createUnstarted();
  private final List<Future<?>> alarms = new ArrayList<>();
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

  /** May be called from any thread. */
  synchronized void cancel() {
    stop.run();
    if (waited.isRunning()) {
      remindAfter(REMINDER_MILLIS, false);
    }
  }

  private synchronized void begin() {
    waited.start();
    if (timeoutSeconds > 0) {
      remindAfter(Duration.ofSeconds(timeoutSeconds).minus(waited.elapsed()).toMillis(), true);
    }
  }

  private synchronized void end() {
    waited.stop();
    alarms.forEach(alarm -> alarm.cancel(false));
    alarms.clear();
  }

  private void remindAfter(long millis, boolean isTimeout) {
    alarms.add(
        timer.scheduleWithFixedDelay(
            () -> remind(isTimeout), millis, REMINDER_MILLIS, TimeUnit.MILLISECONDS));
  }

  private synchronized void remind(boolean isTimeout) {
    if (waited.isRunning()) {
      timedOut = timedOut || isTimeout;
      stop.run();
    }
  }
}
