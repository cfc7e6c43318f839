package dev.duroc.runtime;

import dev.duroc.diagnostic.Exceptions;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes the output of parallel tasks to one reader, in task order, with backpressure. Writers
 * block while too much is unread, except that the task being read can always add a few chunks.
 */
final class OrderedOutput {
  private static final int CHUNKS_ALWAYS_ALLOWED = 4;

  /** How long a thread waits before checking for cancellation. */
  private static final long WAIT_MILLIS = 50;

  private final int taskCount;
  private final long maxUnreadBytes;
  private final Runnable checkCancelled;
  private final Map<Integer, Deque<byte[]>> unread = new HashMap<>();
  private final BitSet finished = new BitSet();
  private int taskBeingRead;
  private long unreadBytes;

  OrderedOutput(int taskCount, long maxUnreadBytes, Runnable checkCancelled) {
    this.taskCount = taskCount;
    this.maxUnreadBytes = maxUnreadBytes;
    this.checkCancelled = checkCancelled;
  }

  synchronized void put(int task, byte[] chunk) {
    Deque<byte[]> chunks = unread.computeIfAbsent(task, unused -> new ArrayDeque<>());
    while (unreadBytes > maxUnreadBytes
        && (task != taskBeingRead || chunks.size() >= CHUNKS_ALWAYS_ALLOWED)) {
      pause();
    }
    chunks.add(chunk);
    unreadBytes += chunk.length;
    notifyAll();
  }

  synchronized void finish(int task) {
    finished.set(task);
    notifyAll();
  }

  synchronized byte @Nullable [] take() {
    checkCancelled.run();
    while (taskBeingRead < taskCount) {
      Deque<byte[]> chunks = unread.get(taskBeingRead);
      if (chunks != null && !chunks.isEmpty()) {
        byte[] chunk = chunks.remove();
        unreadBytes -= chunk.length;
        notifyAll();
        return chunk;
      } else if (finished.get(taskBeingRead)) {
        unread.remove(taskBeingRead++);
        notifyAll();
      } else {
        pause();
      }
    }
    return null;
  }

  synchronized void wakeAll() {
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private void pause() {
    checkCancelled.run();
    try {
      wait(WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Exceptions.cancelled();
    }
  }
}
