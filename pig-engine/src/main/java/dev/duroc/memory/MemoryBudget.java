package dev.duroc.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Divides the memory of one engine: half for stored pages, a quarter for the hash tables and sort
 * buffers of running tasks, and an eighth each for a broadcast join table and for unread results.
 */
public final class MemoryBudget {
  /** Larger hash tables and buffers are no faster, because they exceed the CPU caches. */
  private static final long MAX_WORKING_BYTES = 64 << 20;

  private final long totalBytes;
  private final int threads;
  private final boolean sharesDisk;
  private final AtomicLong reservedBytes = new AtomicLong();

  public MemoryBudget(long totalBytes, int threads) {
    this(totalBytes, threads, false);
  }

  private MemoryBudget(long totalBytes, int threads, boolean sharesDisk) {
    this.sharesDisk = sharesDisk;
    this.totalBytes = totalBytes;
    this.threads = threads;
  }

  /**
   * Returns the budget of one user among many, whose executions must also leave free space on the
   * disk.
   */
  public static MemoryBudget ofTenant(long totalBytes, int threads) {
    return new MemoryBudget(totalBytes, threads, true);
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

  boolean sharesDisk() {
    return sharesDisk;
  }

  boolean tryReserve(long bytes) {
    if (reservedBytes.addAndGet(bytes) <= totalBytes / 2) {
      return true;
    }
    release(bytes);
    return false;
  }

  void release(long bytes) {
    reservedBytes.addAndGet(-bytes);
  }
}
