package dev.duroc.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.memory.SpillFile;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.value.Tuple;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The set of values of one unique key. The first million are held in memory, where duplicates are
 * detected immediately. After that, all values are spilled to disk in hash buckets, and duplicates
 * are detected by {@link #findDuplicate}.
 */
final class UniqueKeySet implements AutoCloseable {
  static final int MAX_IN_MEMORY = 1_000_000;

  /** A prime, so that sequential keys spread evenly. */
  private static final int BUCKETS = 1021;

  private static final int PAGE_BYTES = 8 << 10;

  /** The values of one hash bucket, each preceded by a flag for whether it must be new. */
  private static final class Bucket {
    final List<Page> pages = new ArrayList<>();
    final RowWriter tail = new RowWriter();
    long size;
    long checked;
  }

  private final Set<String> inMemory = new HashSet<>();
  private final List<Bucket> buckets = new ArrayList<>();
  private final Set<Bucket> unchecked = new LinkedHashSet<>();
  private final SpillFile file = new SpillFile(Path.of(System.getProperty("java.io.tmpdir")));
  private final PageStore store = new PageStore(new MemoryBudget(0, 1), file);

  boolean isInMemory() {
    return buckets.isEmpty();
  }

  /**
   * Whether a value has been added. Valid only while all values are {@linkplain #isInMemory in
   * memory}.
   */
  boolean contains(@Nullable String value) {
    return inMemory.contains(value);
  }

  /** Adds a value, and returns whether it is immediately known to be a duplicate. */
  boolean addAndCheckDuplicate(String value, boolean mustBeNew) {
    if (isInMemory() && inMemory.size() < MAX_IN_MEMORY) {
      return !inMemory.add(value);
    } else if (isInMemory()) {
      Stream.generate(Bucket::new).limit(BUCKETS).forEach(buckets::add);
      inMemory.forEach(earlier -> write(earlier, false));
      inMemory.clear();
    }
    write(value, mustBeNew);
    return false;
  }

  private void write(String value, boolean mustBeNew) {
    Bucket bucket = buckets.get(Math.floorMod(value.hashCode(), BUCKETS));
    bucket.tail.writeTuple(Tuple.of(mustBeNew, value));
    bucket.size++;
    if (bucket.tail.size() >= PAGE_BYTES) {
      bucket.pages.add(store.take(bucket.tail));
    }
    if (mustBeNew) {
      unchecked.add(bucket);
    }
  }

  /** Finds a duplicate among the values that had to be new and were spilled since the last call. */
  Optional<String> findDuplicate() {
    Optional<String> duplicate =
        unchecked.stream().flatMap(bucket -> duplicateIn(bucket).stream()).findFirst();
    unchecked.forEach(bucket -> bucket.checked = bucket.size);
    unchecked.clear();
    return duplicate;
  }

  private static Optional<String> duplicateIn(Bucket bucket) {
    Set<String> values = new HashSet<>();
    RowReader reader = new RowReader();
    long count = 0;
    for (byte[] page :
        Iterables.concat(
            Lists.transform(bucket.pages, Page::read), List.of(bucket.tail.toArray()))) {
      for (reader.start(page, 0); !reader.isAtEndOfArray(); count++) {
        Tuple entry = reader.readTuple();
        String value = (String) requireNonNull(entry.get(1));
        if (!values.add(value) && count >= bucket.checked && Boolean.TRUE.equals(entry.get(0))) {
          return Optional.of(value);
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    file.close();
  }
}
