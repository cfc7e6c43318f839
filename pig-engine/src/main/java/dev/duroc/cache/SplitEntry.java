package dev.duroc.cache;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What the cache has of one split of one version of a file. It is guarded by the cache's lock. */
final class SplitEntry {
  /** A column that has been requested, whether or not it is in memory. */
  static final class Column {
    /** How often it has been requested of late. */
    int frequency;

    /** The size that it has, or had when it was last loaded; 0 if that is not known. */
    long bytes;

    /** Soft, so that the cache cannot exhaust a heap that an application also uses. */
    @Nullable SoftReference<CachedColumn> content;

    boolean isUncacheable;

    @Nullable CachedColumn get() {
      return content == null ? null : content.get();
    }
  }

  /** Held while columns are loaded, so that concurrent queries parse them once. */
  final ReentrantLock loading = new ReentrantLock();

  final Map<CachedScanSpec.Key, Column> columns = new HashMap<>();

  /** Whether the cache has let go of this entry, so that nothing may be added to it. */
  boolean isDiscarded;

  boolean has(CachedScanSpec.Column column) {
    Column known = columns.get(column.key());
    return known != null && known.get() != null;
  }

  boolean isUncacheable(CachedScanSpec.Column column) {
    Column known = columns.get(column.key());
    return known != null && known.isUncacheable;
  }
}
