package dev.duroc.memory;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Divides the memory of one engine: half for stored pages, a quarter for the hash tables and sort
 * buffers of running tasks, and an eighth each for a broadcast join table and for unread results.
 */
public final class MemoryBudget {
  /** Larger hash tables and buffers are no faster, because they exceed the CPU caches. */
  private static final long MAX_WORKING_BYTES = 64 << 20;

  private static final Duration PEAK_LIFETIME = Duration.ofMinutes(1);

  private final long totalBytes;
  private final int threads;

  /** The budget that a tenant's is a part of. */
  private final @Nullable MemoryBudget whole;

  private final AtomicLong reservedBytes = new AtomicLong();

  /** The most that has been reserved of late. */
  private final AtomicLong peakBytes = new AtomicLong();

  private volatile long peakNanos = System.nanoTime();
  private volatile Runnable lessSpareListener = () -> {};

  public MemoryBudget(long totalBytes, int threads) {
    this(totalBytes, threads, null);
  }

  private MemoryBudget(long totalBytes, int threads, @Nullable MemoryBudget whole) {
    this.totalBytes = totalBytes;
    this.threads = threads;
    this.whole = whole;
  }

  /**
   * Returns the budget of one user among many, whose executions must also leave free space on the
   * disk.
   */
  public MemoryBudget ofTenant(long tenantBytes) {
    return new MemoryBudget(tenantBytes, threads, this);
  }

  /** The maximum number of concurrent tasks. */
  public int threads() {
    return threads;
  }

  /** The maximum size of one task's hash table or sort buffer. */
  public int workingBytes() {
    return (int) Math.min(MAX_WORKING_BYTES, totalBytes / 4 / threads);
  }

  /** The maximum size of a join table that is broadcast to all tasks. */
  public long broadcastBytes() {
    return Math.min(4 * MAX_WORKING_BYTES, totalBytes / 8);
  }

  /** The maximum size of the output that is buffered for its reader. */
  public long outputBytes() {
    return Math.min(MAX_WORKING_BYTES * threads, totalBytes / 8);
  }

  /** The maximum size of the pages that are kept in memory. */
  public long pageBytes() {
    return totalBytes / 2;
  }

  /** The part of {@link #pageBytes} that no query has needed of late, which a cache may use. */
  public long spareBytes() {
    if (System.nanoTime() - peakNanos > PEAK_LIFETIME.toNanos()) {
      peakBytes.set(reservedBytes.get());
      peakNanos = System.nanoTime();
    }
    return Math.max(0, pageBytes() - peakBytes.get());
  }

  /** Sets the action that frees cached data when there are fewer {@link #spareBytes}. */
  public void onLessSpare(Runnable listener) {
    lessSpareListener = listener;
  }

  boolean sharesDisk() {
    return whole != null;
  }

  boolean tryReserve(long bytes) {
    if (add(bytes) <= pageBytes()) {
      return true;
    }
    release(bytes);
    return false;
  }

  @CanIgnoreReturnValue
  private long add(long bytes) {
    if (whole != null) {
      whole.add(bytes);
    }
    long reserved = reservedBytes.addAndGet(bytes);
    if (reserved > peakBytes.get()) {
      peakBytes.accumulateAndGet(reserved, Math::max);
      peakNanos = System.nanoTime();
      lessSpareListener.run();
    }
    return reserved;
  }

  void release(long bytes) {
    add(-bytes);
  }
}
