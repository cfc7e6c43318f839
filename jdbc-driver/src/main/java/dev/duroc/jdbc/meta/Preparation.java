package dev.duroc.jdbc.meta;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.diagnostic.Source;
import dev.duroc.session.Session;
import dev.duroc.session.result.StatementSignature;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The planning of a statement that is being prepared, which a server's time limit can stop. */
final class Preparation {
  private final long started = System.nanoTime();
  private volatile @Nullable Runnable canceller;
  private volatile @Nullable RuntimeException stopReason;

  StatementSignature run(Session session, Source source) {
    try {
      return ContextClassLoaderScope.call(() -> session.signatureOf(source, it -> canceller = it));
    } catch (RuntimeException e) {
      throw requireNonNullElse(stopReason, e);
    }
  }

  /** May be called from any thread. */
  void stopIfOlderThan(Duration time, Supplier<RuntimeException> why) {
    Runnable cancel = canceller;
    if (cancel != null && System.nanoTime() - started > time.toNanos()) {
      stopReason = why.get();
      cancel.run();
    }
  }
}
