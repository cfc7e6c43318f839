package dev.duroc.runtime;

import com.google.common.collect.ImmutableList;
import dev.duroc.format.FileRange;
import dev.duroc.value.Bytes;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The piece of a stage's input that one task reads. */
public sealed interface Split extends Serializable {
  /** The hosts that hold its bytes on their own disks. There are none for local files. */
  default List<String> hosts() {
    return List.of();
  }

  /** All of an input that the program holds itself. */
  record Whole() implements Split {}

  record OfFile(FileRange range) implements Split {
    @Override
    public List<String> hosts() {
      return range.hosts();
    }
  }

  /** A {@code piece} of a plugin's input, which only it understands, and its rough size. */
  record OfLoader(Serializable piece, long bytes, ImmutableList<String> hosts) implements Split {}

  /** The pages in {@code [from, to)} of an exchange that has one partition. */
  record Pages(int from, int to) implements Split {}

  /**
   * The partitions in {@code [from, to)} of an exchange. A partition too large for one task's
   * memory is read by {@code shares} tasks, each of which keeps the keys that hash to its {@code
   * share}.
   */
  record Partitions(int from, int to, int share, int shares) implements Split {}

  /** The keys in {@code [from, to)} of an exchange of sorted runs. Null is no bound. */
  record Keys(@Nullable Bytes from, @Nullable Bytes to) implements Split {}
}
