package dev.duroc.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One scan's hold on the columns of one split. It outlasts their eviction, unless the heap runs
 * short, in which case the task reads them again.
 */
@SuppressWarnings("serial") // Only stages that run in this JVM use the cache.
public final class CachedSplit implements Serializable {
  private static final Duration CANCELLATION_CHECK_INTERVAL = Duration.ofMillis(50);

  private final ColumnCache cache;
  private final SplitEntry entry;
  private final CachedScanSpec spec;
  private final List<CachedScanSpec.Column> readAhead;

  /**
   * The columns that have failed in any split of the scan. Finding an error's line takes long, so
   * it is done once.
   */
  private final Set<CachedScanSpec.Column> failed;

  private final Map<CachedScanSpec.Key, SoftReference<CachedColumn>> held = new HashMap<>();
  private final Set<CachedScanSpec.Key> withNulls = new HashSet<>();

  CachedSplit(
      ColumnCache cache,
      SplitEntry entry,
      CachedScanSpec spec,
      List<CachedScanSpec.Column> readAhead,
      Set<CachedScanSpec.Column> failed) {
    this.cache = cache;
    this.entry = entry;
    this.spec = spec;
    this.readAhead = readAhead;
    this.failed = failed;
    holdWhatIsCached();
  }

  public boolean isLoaded() {
    return missing().isEmpty();
  }

  public boolean hasNulls(CachedScanSpec.Column column) {
    return withNulls.contains(column.key());
  }

  /** Tries to load the columns that are not in memory. Only a cancellation makes it throw. */
  public void load(FileRange range, ScanContext context, FunctionContext functions) {
    while (!Uninterruptibles.tryLockUninterruptibly(entry.loading, CANCELLATION_CHECK_INTERVAL)) {
      context.checkCancelled();
    }
    Load load = new Load();
    try {
      List<CachedScanSpec.Column> optional;
      synchronized (cache) {
        holdWhatIsCached();
        optional =
            readAhead.stream()
                .filter(
                    column ->
                        !entry.has(column)
                            && !entry.isUncacheable(column)
                            && !failed.contains(column))
                .toList();
      }
      List<CachedScanSpec.Column> needed = missing();
      if (needed.stream().anyMatch(failed::contains)) {
        needed.stream().filter(failed::contains).forEach(this::markUncacheable);
      } else if (!needed.isEmpty()) {
        new ColumnLoader(needed, optional, context, load)
            .load(spec.source(), range, functions)
            .forEach((column, content) -> hold(column, cache.put(entry, column, content)));
      }
    } catch (DurocException e) {
      context.checkCancelled();
      missing().forEach(column -> load.reject(column, e));
    } finally {
      cache.tryReserve(-load.reserved);
      entry.loading.unlock();
    }
  }

  /** Returns the scan's columns, which must have been loaded. */
  List<CachedColumn> columns(FileRange range, ScanContext context, FunctionContext functions) {
    List<CachedColumn> columns =
        spec.columns().stream()
            .flatMap(column -> Stream.ofNullable(requireNonNull(held.get(column.key())).get()))
            .toList();
    if (columns.size() == spec.columns().size()) {
      return columns;
    }
    Map<CachedScanSpec.Column, CachedColumn> again =
        new ColumnLoader(spec.columns(), List.of(), context, new Reload())
            .load(spec.source(), range, functions);
    return spec.columns().stream().map(column -> requireNonNull(again.get(column))).toList();
  }

  CacheSource source() {
    return spec.source();
  }

  private List<CachedScanSpec.Column> missing() {
    return spec.columns().stream().filter(column -> !held.containsKey(column.key())).toList();
  }

  private void holdWhatIsCached() {
    for (CachedScanSpec.Column column : spec.columns()) {
      SplitEntry.Column known = entry.columns.get(column.key());
      if (known != null && known.content != null) {
        hold(column, known.content);
      }
    }
  }

  private void hold(CachedScanSpec.Column column, SoftReference<CachedColumn> reference) {
    CachedColumn content = reference.get();
    if (content != null) {
      held.put(column.key(), reference);
      if (content.hasNulls()) {
        withNulls.add(column.key());
      }
    }
  }

  private void markUncacheable(CachedScanSpec.Column column) {
    cache.update(entry, column, known -> known.isUncacheable = true);
  }

  private final class Load implements ColumnLoader.Listener {
    private long reserved;

    @Override
    public boolean reserve(long bytes) {
      if (cache.tryReserve(bytes)) {
        reserved += bytes;
        return true;
      }
      // The estimate was too low. A higher one keeps the next scan from wasting its time too.
      List<CachedScanSpec.Column> needed = missing();
      long share = 2 * (reserved + bytes) / needed.size();
      needed.forEach(
          column ->
              cache.update(entry, column, known -> known.bytes = Math.max(2 * known.bytes, share)));
      return false;
    }

    @Override
    public void reject(CachedScanSpec.Column column, DurocException cause) {
      // Another session, or a later attempt, may be able to read the file.
      if (!EnumSet.of(ErrorCode.IO, ErrorCode.FORBIDDEN).contains(cause.diagnostic().code())) {
        markUncacheable(column);
        if (!cause.diagnostic().isWarning()) {
          failed.add(column);
        }
      }
    }
  }

  /** A load of columns that have been loaded before, for one task. */
  private static final class Reload implements ColumnLoader.Listener {
    @Override
    public boolean reserve(long bytes) {
      return true;
    }

    @Override
    public void reject(CachedScanSpec.Column column, DurocException cause) {
      throw cause;
    }
  }
}
