package dev.duroc.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Shares out the memory of one engine. Half is for stored pages, a quarter for the tables and sort
 * buffers of running tasks, and an eighth each for a shared join table and for unread results.
 */
public final class MemoryBudget {
  /** Larger tables and buffers are no faster, because they outgrow the processor's caches. */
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

  /** The budget of one user among many, whose runs must also leave room on the disk. */
  public static MemoryBudget ofGuest(long totalBytes, int threads) {
    return new MemoryBudget(totalBytes, threads, true);
  }

  /** How many tasks may run at once. */
  public int threads() {
    return threads;
  }

  /** How much one task may hold in a hash table or a sort buffer. */
  public int workingBytes() {
    return (int) Math.min(MAX_WORKING_BYTES, totalBytes / 4 / threads);
  }

  /** How large a join's table may be and still be shared by all tasks. */
  public long broadcastBytes() {
    return Math.min(4 * MAX_WORKING_BYTES, totalBytes / 8);
  }

  /** How much output may wait for its reader. */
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
