package dev.duroc.runtime;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.cache.CachedSplit;
import dev.duroc.format.FileRange;
import dev.duroc.value.Bytes;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a stage's input that one task reads. */
public sealed interface Split extends Serializable {
  /** The hosts that store the split's bytes on their own disks. Empty for local files. */
  default List<String> hosts() {
    return List.of();
  }

  /** The number of bytes of a file that the split covers; zero for a split of an exchange. */
  default long bytes() {
    return 0;
  }

  /** The whole of an input that is embedded in the pipeline. */
  record Whole() implements Split {}

  /** A range of a file. */
  sealed interface InFile extends Split {
    FileRange range();

    @Override
    default List<String> hosts() {
      return range().hosts();
    }

    @Override
    default long bytes() {
      return range().bytes();
    }
  }

  /** A range whose rows are scanned. */
  sealed interface InTable extends InFile {
    /** The values of the columns that are not in the file, by field. */
    ImmutableMap<Integer, Object> virtualColumns();
  }

  /** A range that is read from its file. */
  record OfFile(FileRange range, ImmutableMap<Integer, Object> virtualColumns) implements InTable {}

  /** A range that is read from the column cache, or loaded into it. */
  record OfCache(FileRange range, ImmutableMap<Integer, Object> virtualColumns, CachedSplit columns)
      implements InTable {}

  /**
   * A range that is scanned only for its {@linkplain Task#summarizeQuotes quotes}, not for its
   * rows.
   */
  record QuoteScan(FileRange range) implements InFile {}

  /**
   * A split of a plugin loader's input, which is opaque to the engine, and its approximate size.
   */
  record OfLoader(Serializable loaderSplit, long bytes, ImmutableList<String> hosts)
      implements Split {}

  /** The segments in {@code [from, to)} of an exchange that has one partition. */
  record Segments(int from, int to) implements Split {}

  /**
   * The partitions in {@code [from, to)} of an exchange. A partition too large for one task's
   * memory is read by {@code subPartitionCount} tasks, each of which keeps the keys that hash to
   * its {@code subPartition}.
   */
  record Partitions(int from, int to, int subPartition, int subPartitionCount) implements Split {}

  /**
   * The keys in {@code [from, to)} of an exchange of sorted runs. A null bound means unbounded.
   *
   * @param rowsBefore the number of records that precede the range, if a ranking function needs it
   * @param keysBefore the number of distinct keys among those records
   */
  record Keys(@Nullable Bytes from, @Nullable Bytes to, long rowsBefore, long keysBefore)
      implements Split {
    public Keys(@Nullable Bytes from, @Nullable Bytes to) {
      this(from, to, 0, 0);
    }
  }
}
