package dev.duroc.spark.executor;

import com.google.common.collect.Maps;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * A cache of resources shared by the tasks in one executor. Nothing tells an executor that a run
 * has ended, so each entry is closed once no task has used it for a while.
 */
final class IdleCache<V extends Closeable> {
  private static final int IDLE_SECONDS = 10;

  /** Identifies an entry by its run, and a number within that run. */
  record Key(UUID run, int number) {}

  private final class Entry {
    private @Nullable V value;
    private int users;
    private long uses;

    synchronized V get(Supplier<V> open) {
      if (value == null) {
        value = open.get();
      }
      return value;
    }

    void close() {
      try {
        if (value != null) {
          value.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final Map<Key, Entry> entries = new HashMap<>();

  /**
   * Returns the value for a key, opening it if necessary, and keeps it open until the Spark task
   * ends.
   */
  V lease(Key key, TaskContext task, Supplier<V> open) {
    Entry entry = acquire(key);
    task.addTaskCompletionListener((TaskCompletionListener) ended -> release(key, entry));
    return entry.get(open);
  }

  private synchronized Entry acquire(Key key) {
    Entry entry = entries.computeIfAbsent(key, unused -> new Entry());
    entry.users++;
    return entry;
  }

  private synchronized void release(Key key, Entry entry) {
    long use = ++entry.uses;
    if (--entry.users == 0) {
      CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS)
          .execute(() -> closeIdle(it -> it.equals(key) && entry.uses == use));
    }
  }

  /** Immediately closes the matching entries that no task is using. */
  void closeIdle(Predicate<Key> which) {
    List<Entry> idle;
    synchronized (this) {
      Map<Key, Entry> chosen =
          Maps.filterEntries(entries, it -> it.getValue().users == 0 && which.test(it.getKey()));
      idle = List.copyOf(chosen.values());
      chosen.clear();
    }
    idle.forEach(Entry::close);
  }
}
