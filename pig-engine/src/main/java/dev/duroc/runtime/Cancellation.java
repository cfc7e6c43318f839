package dev.duroc.runtime;

import dev.duroc.diagnostic.Faults;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Lets one thread stop the work that another is doing. */
public final class Cancellation {
  private final @Nullable Cancellation trunk;
  private final Set<Runnable> stoppers = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  public Cancellation() {
    this(null);
  }

  private Cancellation(@Nullable Cancellation trunk) {
    this.trunk = trunk;
  }

  /** A cancellation for part of the work. Cancelling this one cancels it too. */
  public Cancellation branch() {
    return new Cancellation(this);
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

  public void cancel() {
    cancelled = true;
    stoppers.forEach(Runnable::run);
  }

  public void check() {
    if (trunk != null) {
      trunk.check();
    }
    if (cancelled) {
      throw Faults.cancelled();
    }
  }
}
