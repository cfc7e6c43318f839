package dev.duroc.runtime;

import dev.duroc.diagnostic.Exceptions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets one thread cancel the work that another is doing. */
public final class CancellationToken {
  private final @Nullable CancellationToken parent;
  private final Set<Runnable> callbacks = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  public CancellationToken() {
    this(null);
  }

  private CancellationToken(@Nullable CancellationToken parent) {
    this.parent = parent;
  }

  /** Returns a token for part of the work. Cancelling this token also cancels the child. */
  public CancellationToken newChild() {
    return new CancellationToken(this);
  }

  /**
   * Registers a callback for cancellation, which may run it twice. Returns an action that
   * unregisters it.
   */
  public Runnable onCancel(Runnable callback) {
    Runnable unregisterFromParent = parent == null ? () -> {} : parent.onCancel(callback);
    callbacks.add(callback);
    if (cancelled) {
      callback.run();
    }
    return () -> {
      callbacks.remove(callback);
      unregisterFromParent.run();
    };
  }

  /** Waits until the work is cancelled, or the timeout has passed. */
  public void await(Duration timeout) throws InterruptedException {
    CountDownLatch latch = new CountDownLatch(1);
    Runnable unwatch = onCancel(latch::countDown);
    try {
      latch.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      unwatch.run();
    }
  }

  public void cancel() {
    cancelled = true;
    callbacks.forEach(Runnable::run);
  }

  public boolean isCancelled() {
    return cancelled || (parent != null && parent.isCancelled());
  }

  public void check() {
    if (parent != null) {
      parent.check();
    }
    if (cancelled) {
      throw Exceptions.cancelled();
    }
  }
}
