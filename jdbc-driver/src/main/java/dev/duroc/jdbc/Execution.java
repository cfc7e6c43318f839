package dev.duroc.jdbc;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.Result;
import dev.duroc.session.Script;
import dev.duroc.session.Session;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a JDBC statement, which may be a whole script. All of it has run by the time
 * that {@link #run} returns, except that the rows of its last statement stream.
 */
final class Execution implements AutoCloseable {
  private static final int FRAME_ROWS = 1000;

  /** A result, and the rows of it that are already here. */
  record Started(Meta.Signature signature, Meta.Frame firstFrame) {}

  private final String sql;
  private final Script script;
  private final List<Diagnostic> warnings = new CopyOnWriteArrayList<>();
  private final List<SQLException> failedStores = new ArrayList<>();
  private final Deque<Started> results = new ArrayDeque<>();
  private volatile @Nullable Answer last;
  private volatile boolean timedOut;

  Execution(Session session, String sql, List<@Nullable String> arguments) {
    this.sql = sql;
    script = session.start(source(sql), arguments, this::note);
  }

  private void note(DurocException reported) {
    if (reported.diagnostic().isWarning()) {
      warnings.add(reported.diagnostic());
    } else {
      failedStores.add(Failures.of(reported));
    }
  }

  static Source source(String sql) {
    return new Source("statement", sql);
  }

  /**
   * Runs the statements.
   *
   * @param timeout the seconds that this may take, or 0
   */
  void run(long maxRows, int timeout, TimeZone zone) {
    Timer timer = timeout > 0 ? cancelAfter(timeout) : null;
    try {
      for (Optional<Result> next = script.next(); next.isPresent(); next = script.next()) {
        Answer answer = new Answer(sql, next.get(), maxRows, zone);
        last = answer;
        int rows = script.hasMore() ? Integer.MAX_VALUE : FRAME_ROWS;
        results.add(new Started(answer.signature(), answer.fetch(rows)));
      }
      if (!failedStores.isEmpty()) {
        SQLException first = failedStores.get(0);
        failedStores.stream().skip(1).forEach(first::setNextException);
        throw new Failures.Carrier(first);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      close();
      throw new Failures.Carrier(timedOut ? Failures.timedOut(timeout) : Failures.of(e));
    } finally {
      if (timer != null) {
        timer.cancel();
      }
    }
  }

  long changedRows() {
    return script.changedRows();
  }

  Optional<Started> nextResult() {
    return Optional.ofNullable(results.poll());
  }

  /** More rows of the result that streams. */
  Meta.Frame fetch(int mostRows) {
    try {
      return requireNonNull(last).fetch(Math.max(mostRows, FRAME_ROWS));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  List<Diagnostic> warnings() {
    return warnings;
  }

  /** May be called from any thread. */
  void cancel() {
    script.cancel();
  }

  /** Stops the result that streams, unless the client has yet to reach it. */
  void resultSetClosed() {
    if (results.isEmpty()) {
      close();
    }
  }

  @Override
  public void close() {
    Answer open = last;
    if (open != null) {
      open.close();
    }
  }

  private Timer cancelAfter(int seconds) {
    Timer timer = new Timer("duroc-query-timeout", /* isDaemon= */ true);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            timedOut = true;
            script.cancel();
          }
        },
        TimeUnit.SECONDS.toMillis(seconds));
    return timer;
  }
}
