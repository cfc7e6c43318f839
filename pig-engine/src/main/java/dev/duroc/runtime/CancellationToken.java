package dev.duroc.runtime;

import dev.duroc.diagnostic.Exceptions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets one thread stop the work that another is doing. */
public final class CancellationToken {
  private final @Nullable CancellationToken trunk;
  private final Set<Runnable> stoppers = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  public CancellationToken() {
    this(null);
  }

  private CancellationToken(@Nullable CancellationToken trunk) {
    this.trunk = trunk;
  }

  /** A cancellation for part of the work. Cancelling this one cancels it too. */
  public CancellationToken branch() {
    return new CancellationToken(this);
  }

  /** Has {@code stop} run, perhaps twice, on cancelling, until the returned action is run. */
  public Runnable watch(Runnable stop) {
    Runnable unwatchTrunk = trunk == null ? () -> {} : trunk.watch(stop);
    stoppers.add(stop);
    if (cancelled) {
      stop.run();
    }
    return () -> {
      stoppers.remove(stop);
      unwatchTrunk.run();
    };
  }

  /** Waits until the work is cancelled, or the timeout has passed. */
  public void await(Duration timeout) throws InterruptedException {
    CountDownLatch latch = new CountDownLatch(1);
    Runnable unwatch = watch(latch::countDown);
    try {
      latch.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      unwatch.run();
    }
  }

  public void cancel() {
    cancelled = true;
    stoppers.forEach(Runnable::run);
  }

  public void check() {
    if (trunk != null) {
      trunk.check();
    }
    if (cancelled) {
      throw Exceptions.cancelled();
    }
  }
}
