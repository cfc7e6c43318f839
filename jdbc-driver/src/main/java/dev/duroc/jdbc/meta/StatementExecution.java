package dev.duroc.jdbc.meta;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.result.Result;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement, which may be a script or a batch. All of it has run by the time
 * that {@link #run} returns, except that the rows of its last statement stream. However it ends, it
 * then holds no thread, no memory and no permit.
 */
final class StatementExecution {
  /** A result, and the rows of it that are already here. */
  record Started(Meta.Signature signature, Meta.Frame firstFrame) {}

  /** A text, and the values for its {@code ?}s. */
  record Call(String sql, List<@Nullable String> arguments) {
    Source source() {
      return new Source("statement", sql);
    }
  }

  private final AdmissionControl admissionControl;
  private final ClientKind clientKind;
  private final Consumer<Diagnostic> warnings;

  /** Held by the thread that is running the statement or reading its rows. */
  private final ReentrantLock busy = new ReentrantLock();

  private volatile @Nullable ScriptExecution script;
  private volatile @Nullable RuntimeException whyStopped;
  private volatile long lastUsed = System.nanoTime();
  private volatile long admitted;
  private volatile AdmissionControl.@Nullable Permit permit;
  private volatile @Nullable FrameSource streaming;
  private long rows;
  private long changedRows;

  StatementExecution(
      AdmissionControl admissionControl, ClientKind clientKind, Consumer<Diagnostic> warnings) {
    this.admissionControl = admissionControl;
    this.clientKind = clientKind;
    this.warnings = warnings;
  }

  List<Started> run(Call call, long maxRows, int firstRows) {
    return work(
        () -> {
          admit(call.sql());
          return results(call, maxRows, firstRows);
        });
  }

  /** A failure leaves the statements before it done, and says what they did. */
  long[] runBatch(List<Call> calls) {
    return work(
        () -> {
          admit(calls.isEmpty() ? "" : calls.get(0).sql());
          LongStream.Builder counts = LongStream.builder();
          List<SQLException> failures = new ArrayList<>();
          admissionControl
              .session()
              .inBatch(
                  () -> {
                    try {
                      calls.forEach(call -> counts.add(count(call)));
                    } catch (RuntimeException e) {
                      failures.add(SqlExceptions.of(e));
                    }
                  });
          if (!failures.isEmpty()) {
            throw SqlExceptions.unchecked(
                SqlExceptions.ofBatch(failures.get(0), counts.build().toArray()));
          }
          return counts.build().toArray();
        });
  }

  long changedRows() {
    return changedRows;
  }

  /** More rows of the result that streams, which must be the very next ones. */
  Meta.Frame fetch(long offset, int mostRows) {
    return work(
        () -> {
          if (streaming == null || streaming.rowsRead() != offset) {
            throw SqlExceptions.unchecked(
                SqlExceptions.MISUSE,
                "the rows from " + offset + " on are gone; run the statement again");
          }
          return advance(streaming, streaming.fetch(mostRows));
        });
  }

  /**
   * May be called from any thread. Whatever is asked of the execution then fails with {@code why}.
   */
  void stop(RuntimeException why) {
    if (whyStopped == null) {
      whyStopped = why;
    }
    ScriptExecution running = script;
    if (running != null) {
      running.cancel();
    }
    endIfStopped();
  }

  boolean isUnreadFor(Duration time) {
    return streaming != null && !busy.isLocked() && System.nanoTime() - lastUsed > time.toNanos();
  }

  boolean hasHeldItsPermitFor(Duration time) {
    return permit != null && System.nanoTime() - admitted > time.toNanos();
  }

  private void admit(String sql) {
    AdmissionControl.Permit given = admissionControl.admit(sql, this::checkNotStopped);
    admitted = System.nanoTime();
    permit = given;
  }

  private List<Started> results(Call call, long maxRows, int firstRows) {
    List<SQLException> failedStores = new ArrayList<>();
    ScriptExecution started =
        admissionControl
            .session()
            .start(call.source(), call.arguments(), it -> note(it, failedStores));
    script = started;
    checkNotStopped();
    List<Started> results = new ArrayList<>();
    long room = admissionControl.mostHeldBytes();
    for (Optional<Result> next = started.next(); next.isPresent(); next = started.next()) {
      FrameSource frameSource = new FrameSource(call.sql(), next.get(), maxRows, clientKind);
      streaming = frameSource;
      boolean held = started.hasMore();
      Meta.Frame frame =
          advance(
              frameSource,
              held ? frameSource.fetch(Integer.MAX_VALUE, room) : frameSource.fetch(firstRows));
      room -= frameSource.bytesRead();
      if (held && !frame.done) {
        throw Diagnostic.error(
                ErrorCode.LIMIT_EXCEEDED, "the script's results are too large to hold")
            .because(
                "all but the last must fit in " + (admissionControl.mostHeldBytes() >> 20) + " MB")
            .fix("run the large query on its own, so that its rows stream")
            .toException();
      }
      results.add(new Started(frameSource.signature(), frame));
    }
    if (!failedStores.isEmpty()) {
      failedStores.stream().skip(1).forEach(failedStores.get(0)::setNextException);
      throw SqlExceptions.unchecked(failedStores.get(0));
    }
    changedRows = started.changedRows();
    rows += changedRows;
    return results;
  }

  private Meta.Frame advance(FrameSource frameSource, Meta.Frame frame) {
    rows += frameSource.rowsRead() - frame.offset;
    if (frame.done) {
      streaming = null;
    }
    return frame;
  }

  private long count(Call call) {
    if (!results(call, 1, 1).isEmpty()) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "a statement in a batch returned rows")
          .fix("run it with `executeQuery`")
          .toException();
    }
    return changedRows();
  }

  private void note(DurocException reported, List<SQLException> failedStores) {
    if (reported.diagnostic().isWarning()) {
      warnings.accept(reported.diagnostic());
    } else {
      failedStores.add(SqlExceptions.of(reported));
    }
  }

  private <T> T work(Supplier<T> step) {
    busy.lock();
    try {
      checkNotStopped();
      T result = ContextClassLoaderScope.call(step);
      if (streaming == null) {
        end(null);
      }
      return result;
    } catch (RuntimeException | Error e) {
      // Whatever goes wrong once it has been stopped follows from that. A batch keeps its counts.
      SQLException failure = SqlExceptions.of(e);
      if (whyStopped != null && !(failure instanceof BatchUpdateException)) {
        failure = SqlExceptions.of(whyStopped);
      }
      end(failure);
      throw SqlExceptions.unchecked(failure);
    } finally {
      lastUsed = System.nanoTime();
      busy.unlock();
      endIfStopped();
    }
  }

  /** If another thread is at work, that one ends the execution as it leaves. */
  private void endIfStopped() {
    RuntimeException why = whyStopped;
    if (why != null && busy.tryLock()) {
      try {
        end(SqlExceptions.of(why));
      } finally {
        busy.unlock();
      }
    }
  }

  private void end(@Nullable SQLException failure) {
    AdmissionControl.Permit held = permit;
    FrameSource open = streaming;
    permit = null;
    streaming = null;
    // A statement may outlive its session, which the script would keep in memory.
    script = null;
    try {
      if (open != null) {
        open.close();
      }
    } finally {
      if (held != null) {
        held.end(rows, failure);
      }
    }
  }

  private void checkNotStopped() {
    RuntimeException why = whyStopped;
    if (why != null) {
      throw why;
    }
  }
}
