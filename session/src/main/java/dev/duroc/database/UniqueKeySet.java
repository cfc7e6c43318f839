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
 * The values that one key of a table has. The first million are held in memory, where a repeat
 * shows at once. After that all are kept on disk by hash, and a repeat shows when it is looked for.
 */
final class UniqueKeySet implements AutoCloseable {
  static final int MOST_IN_MEMORY = 1_000_000;

  /** A prime, so that keys which count up spread evenly. */
  private static final int BUCKETS = 1021;

  private static final int PAGE_BYTES = 8 << 10;

  /** Values with like hashes, each after a flag that says whether it had to be new. */
  private static final class Bucket {
    final List<Page> pages = new ArrayList<>();
    final RowWriter tail = new RowWriter();
    long size;
    long checked;
  }

  private final Set<String> held = new HashSet<>();
  private final List<Bucket> buckets = new ArrayList<>();
  private final Set<Bucket> unchecked = new LinkedHashSet<>();
  private final SpillFile file = new SpillFile(Path.of(System.getProperty("java.io.tmpdir")));
  private final PageStore store = new PageStore(new MemoryBudget(0, 1), file);

  boolean isInMemory() {
    return buckets.isEmpty();
  }

  /** Whether a value has been added, while all are {@linkplain #isInMemory in memory}. */
  boolean contains(@Nullable String value) {
    return held.contains(value);
  }

  /** Adds a value, and says whether it is known at once to be a repeat. */
  boolean addIsRepeat(String value, boolean mustBeNew) {
    if (isInMemory() && held.size() < MOST_IN_MEMORY) {
      return !held.add(value);
    } else if (isInMemory()) {
      Stream.generate(Bucket::new).limit(BUCKETS).forEach(buckets::add);
      held.forEach(earlier -> write(earlier, false));
      held.clear();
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

  /** A value that had to be new and was not, among those that went to disk since the last call. */
  Optional<String> findRepeat() {
    Optional<String> repeat =
        unchecked.stream().flatMap(bucket -> repeatIn(bucket).stream()).findFirst();
    unchecked.forEach(bucket -> bucket.checked = bucket.size);
    unchecked.clear();
    return repeat;
  }

  private static Optional<String> repeatIn(Bucket bucket) {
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
