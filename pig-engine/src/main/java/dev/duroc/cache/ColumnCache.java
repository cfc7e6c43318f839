package dev.duroc.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileVersion;
import dev.duroc.algebra.RowRange;
import dev.duroc.format.FileRange;
import dev.duroc.memory.MemoryBudget;
import java.lang.ref.SoftReference;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Decides which columns are kept in memory. Its capacity is the part of the memory budget that
 * queries have not needed of late. Thread-safe.
 *
 * <p>Admission is by frequency, as in TinyLFU: a column displaces only those that are requested
 * less than half as often. So data that is larger than the cache does not churn it. The decision
 * comes before the parsing, since a scan that keeps nothing is faster.
 */
public final class ColumnCache {
  private static final int MAX_FREQUENCY = 15;

  /** Frequencies are halved after this many requests for each column that is tracked. */
  private static final int AGEING_PERIOD = 10;

  /** One column may be tracked for each so many bytes of the budget. */
  private static final int BYTES_PER_ENTRY = 4096;

  private static final int MAX_FORMATS = 1000;

  /** How much larger than its compressed form a column is taken to be, until it has been loaded. */
  private static final int EXPANSION = 3;

  /** A split of a file. The name is in the key because it is in the warnings. */
  private record SplitKey(Object format, String name, RowRange rowRange, long start, long end) {}

  /**
   * The latest version of a file that has been requested.
   *
   * @param readToEnd the starts of the splits that a scan of the file has finished
   */
  private record FileEntry(
      FileVersion version, Map<SplitKey, SplitEntry> splits, Set<Long> readToEnd) {}

  /**
   * A scan's request.
   *
   * @param width the number of columns that the files have
   * @param exhaustive whether all the rows will be read. If not, a split is loaded only once a scan
   *     has finished it, since the first rows must wait for the load.
   */
  public record Request(
      FileFormat format,
      int width,
      CachedScanSpec spec,
      List<FileRange> ranges,
      boolean exhaustive) {}

  private final MemoryBudget budget;
  private final long maxBytes;
  private final Map<URI, FileEntry> files = new HashMap<>();

  /** A token for each format, since formats are costly to compare. */
  private final Map<FileFormat, Object> formats =
      CacheBuilder.newBuilder().maximumSize(MAX_FORMATS).<FileFormat, Object>build().asMap();

  private volatile long usedBytes;
  private long trackedColumns;
  private long requestsSinceAgeing;

  public ColumnCache(MemoryBudget budget, long maxBytes) {
    this.budget = budget;
    this.maxBytes = maxBytes;
    budget.onLessSpare(
        () -> {
          if (usedBytes > capacity()) {
            shrink();
          }
        });
  }

  /**
   * Returns an entry for each range: its columns if they are or should be cached, or else empty.
   */
  public synchronized List<Optional<CachedSplit>> request(Request request) {
    requestsSinceAgeing += (long) request.ranges().size() * request.spec().columns().size();
    if (requestsSinceAgeing > AGEING_PERIOD * Math.max(100, trackedColumns)) {
      age();
    }
    Object format = formats.computeIfAbsent(request.format(), unused -> new Object());
    List<Optional<SplitEntry>> entries =
        request.ranges().stream().map(range -> track(format, range, request.spec())).toList();
    Admission admission = new Admission(request);
    return Streams.zip(
            request.ranges().stream(),
            entries.stream(),
            (range, entry) -> entry.flatMap(split -> admission.admit(range, split)))
        .toList();
  }

  /** Notes that a scan of a file has read all of a split. */
  public synchronized void noteReadToEnd(FileRange range) {
    FileEntry file = files.get(range.file().uri());
    if (file != null) {
      file.readToEnd().add(range.start());
    }
  }

  /** Counts a request for the columns of a split, unless its file cannot be cached as it is now. */
  private Optional<SplitEntry> track(Object format, FileRange range, CachedScanSpec spec) {
    FileVersion version = range.file().version();
    FileEntry file = files.get(range.file().uri());
    if (file != null && version != null && !file.version().isSameAs(version)) {
      file.splits().values().forEach(this::discard);
      files.remove(range.file().uri());
      file = null;
    }
    SplitKey key =
        new SplitKey(format, range.file().name(), range.rowRange(), range.start(), range.end());
    if (version == null
        || !range.isSettled()
        || (isFullOfEntries() && (file == null || !file.splits().containsKey(key)))) {
      return Optional.empty();
    }
    SplitEntry split =
        files
            .computeIfAbsent(
                range.file().uri(), uri -> new FileEntry(version, new HashMap<>(), new HashSet<>()))
            .splits()
            .computeIfAbsent(key, unused -> new SplitEntry());
    for (CachedScanSpec.Column wanted : spec.columns()) {
      SplitEntry.Column column = columnOf(split, wanted);
      column.frequency = Math.min(MAX_FREQUENCY, column.frequency + 1);
      if (column.get() == null) {
        evict(column);
      }
    }
    return Optional.of(split);
  }

  /** Chooses the splits that one scan will load, and makes room for them. */
  private final class Admission {
    private final Request request;
    private final Set<CachedScanSpec.Column> failed = ConcurrentHashMap.newKeySet();
    private final Supplier<Deque<SplitEntry.Column>> victims =
        Suppliers.memoize(ColumnCache.this::leastRequestedFirst);
    private final boolean hasAmpleRoom;
    private long promisedBytes;

    Admission(Request request) {
      this.request = request;
      this.hasAmpleRoom =
          request.ranges().stream().mapToLong(this::bytesOf).sum() < capacity() - usedBytes;
    }

    Optional<CachedSplit> admit(FileRange range, SplitEntry split) {
      List<CachedScanSpec.Column> missing =
          request.spec().columns().stream().filter(column -> !split.has(column)).toList();
      if (!missing.isEmpty()
          && !(mayLoad(range, split, missing) && makeRoom(range, split, missing))) {
        return Optional.empty();
      }
      return Optional.of(
          new CachedSplit(
              ColumnCache.this,
              split,
              request.spec(),
              missing.isEmpty() ? List.of() : readAhead(split),
              failed));
    }

    private boolean mayLoad(
        FileRange range, SplitEntry split, List<CachedScanSpec.Column> missing) {
      return missing.stream().noneMatch(split::isUncacheable)
          && (request.exhaustive()
              || requireNonNull(files.get(range.file().uri())).readToEnd().contains(range.start()));
    }

    private boolean makeRoom(
        FileRange range, SplitEntry split, List<CachedScanSpec.Column> missing) {
      long bytes = 0;
      int frequency = MAX_FREQUENCY;
      for (CachedScanSpec.Column wanted : missing) {
        SplitEntry.Column column = columnOf(split, wanted);
        bytes += column.bytes > 0 ? column.bytes : 1 + bytesOf(range) / request.width();
        frequency = Math.min(frequency, column.frequency);
      }
      long excess = usedBytes + promisedBytes + bytes - capacity();
      List<SplitEntry.Column> displaced = new ArrayList<>();
      for (SplitEntry.Column victim : excess > 0 ? victims.get() : List.<SplitEntry.Column>of()) {
        if (excess <= 0 || 2 * victim.frequency >= frequency) {
          break;
        }
        displaced.add(victim);
        excess -= victim.bytes;
      }
      if (excess > 0) {
        return false;
      }
      displaced.forEach(victim -> evict(victims.get().remove()));
      promisedBytes += bytes;
      return true;
    }

    /**
     * Finding the fields of text costs more than parsing a few. So when a split is read a second
     * time, for other columns, it is read for all of them, unless they are far more.
     */
    private List<CachedScanSpec.Column> readAhead(SplitEntry split) {
      return hasAmpleRoom
              && request.width() <= 4 * split.columns.size()
              && split.columns.values().stream().anyMatch(column -> column.content != null)
          ? request.spec().others()
          : List.of();
    }

    private long bytesOf(FileRange range) {
      boolean compressed =
          !range.file().splittable() || request.format() instanceof FileFormat.Binary;
      return range.bytes() * (compressed ? EXPANSION : 1);
    }
  }

  /** Reserves or releases memory for columns that are being loaded. */
  synchronized boolean tryReserve(long bytes) {
    if (bytes > 0 && usedBytes + bytes > capacity()) {
      return false;
    }
    usedBytes += bytes;
    return true;
  }

  /** Adds a loaded column, for which memory has been reserved. */
  synchronized SoftReference<CachedColumn> put(
      SplitEntry split, CachedScanSpec.Column loaded, CachedColumn content) {
    SoftReference<CachedColumn> reference = new SoftReference<>(content);
    if (!split.isDiscarded) {
      SplitEntry.Column column = columnOf(split, loaded);
      evict(column);
      column.content = reference;
      column.bytes = content.bytes();
      usedBytes += column.bytes;
    }
    return reference;
  }

  /** Changes what is known of a column that could not be loaded. */
  synchronized void update(
      SplitEntry split, CachedScanSpec.Column column, Consumer<SplitEntry.Column> change) {
    if (!split.isDiscarded && columnOf(split, column).content == null) {
      change.accept(columnOf(split, column));
    }
  }

  private long capacity() {
    return Math.min(maxBytes, budget.spareBytes());
  }

  private boolean isFullOfEntries() {
    return trackedColumns >= budget.pageBytes() / BYTES_PER_ENTRY;
  }

  private SplitEntry.Column columnOf(SplitEntry split, CachedScanSpec.Column column) {
    return split.columns.computeIfAbsent(
        column.key(),
        unused -> {
          trackedColumns++;
          return new SplitEntry.Column();
        });
  }

  /** Gives way to a query. It frees more than is needed now, since the query is still growing. */
  private synchronized void shrink() {
    long target = capacity() - budget.pageBytes() / 16;
    for (Iterator<SplitEntry.Column> victims = leastRequestedFirst().iterator();
        usedBytes > target && victims.hasNext(); ) {
      evict(victims.next());
    }
  }

  private Deque<SplitEntry.Column> leastRequestedFirst() {
    return files.values().stream()
        .flatMap(file -> file.splits().values().stream())
        .flatMap(split -> split.columns.values().stream())
        .filter(column -> column.content != null)
        .sorted(Comparator.comparingInt(column -> column.frequency))
        .collect(Collectors.toCollection(ArrayDeque::new));
  }

  /** Halves the frequencies, and forgets the splits that nothing has requested for long. */
  private void age() {
    requestsSinceAgeing = 0;

    boolean crowded = isFullOfEntries();
    for (FileEntry file : files.values()) {
      for (SplitEntry split : file.splits().values()) {
        if (split.columns.values().stream()
            .allMatch(column -> column.frequency == 0 && (crowded || column.get() == null))) {
          discard(split);
        }
        split.columns.values().forEach(column -> column.frequency /= 2);
      }
      file.splits().values().removeIf(split -> split.isDiscarded);
    }
    files.values().removeIf(file -> file.splits().isEmpty());
  }

  private void discard(SplitEntry split) {
    split.columns.values().forEach(this::evict);
    trackedColumns -= split.columns.size();
    split.isDiscarded = true;
  }

  private synchronized void evict(SplitEntry.Column column) {
    if (column.content != null) {
      column.content = null;
      usedBytes -= column.bytes;
    }
  }
}
