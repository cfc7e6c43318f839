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

  /** How much of a file it is, which for an exchange is nothing. */
  default long bytes() {
    return 0;
  }

  /** All of an input that the program holds itself. */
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
      return Math.max(0, Math.min(range().end(), range().file().size()) - range().start());
    }
  }

  record OfFile(FileRange range) implements InFile {}

  /** A range whose rows are not read, but only its {@linkplain Task#survey quotes}. */
  record ToSurvey(FileRange range) implements InFile {}

  /** A {@code piece} of a plugin's input, which only it understands, and its rough size. */
  record OfLoader(Serializable piece, long bytes, ImmutableList<String> hosts) implements Split {}

  /** The stretches in {@code [from, to)} of an exchange that has one partition. */
  record Stretches(int from, int to) implements Split {}

  /**
   * The partitions in {@code [from, to)} of an exchange. A partition too large for one task's
   * memory is read by {@code shares} tasks, each of which keeps the keys that hash to its {@code
   * share}.
   */
  record Partitions(int from, int to, int share, int shares) implements Split {}

  /**
   * The keys in {@code [from, to)} of an exchange of sorted runs. Null is no bound.
   *
   * @param rowsBefore how many records lie below the range, if a rank needs to know
   * @param keysBefore how many different keys those have
   */
  record Keys(@Nullable Bytes from, @Nullable Bytes to, long rowsBefore, long keysBefore)
      implements Split {
    public Keys(@Nullable Bytes from, @Nullable Bytes to) {
      this(from, to, 0, 0);
    }
  }
}
