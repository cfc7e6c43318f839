package dev.duroc.algebra;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Identifies one version of a file. Size and modification time are not enough, because programs
 * that copy files set the time.
 *
 * @param id the inode, the HDFS file id or the ETag; empty if it is not known
 * @param changed the time of the last change to the inode, which no program can set
 * @param fingerprint a checksum of the first and last bytes, if the file may still be growing
 */
public record FileVersion(
    String id, long size, Instant modified, Instant changed, @Nullable Long fingerprint)
    implements Serializable {
  private static final Duration FINE_TICK = Duration.ofMillis(50);

  /** For file systems that keep whole seconds. FAT keeps only even ones. */
  private static final Duration COARSE_TICK = Duration.ofMillis(2100);

  private static final long MAX_WRITE_BYTES = 2L << 30;
  private static final long WRITTEN_BYTES_PER_MILLI = 200_000;

  public FileVersion(String id, long size, Instant modified, Instant changed) {
    this(id, size, modified, changed, null);
  }

  public FileVersion withFingerprint(@Nullable Long checksum) {
    return new FileVersion(id, size, modified, changed, checksum);
  }

  /**
   * Returns this version without its id, because another machine may number a shared disk's inodes
   * differently.
   */
  public FileVersion withoutId() {
    return new FileVersion("", size, modified, changed, fingerprint);
  }

  public boolean isSameAs(FileVersion other) {
    return size == other.size
        && modified.equals(other.modified)
        && changed.equals(other.changed)
        && (id.isEmpty() || other.id.isEmpty() || id.equals(other.id));
  }

  /**
   * Whether both are known to be versions of the same file, rather than of a file and its
   * replacement.
   */
  public boolean isOfSameFileAs(FileVersion other) {
    return !id.isEmpty() && id.equals(other.id);
  }

  /**
   * Whether any later change will give the file another version. A second write within the same
   * tick of the file system's clock may not, and nor does the rest of a write that is under way.
   */
  public boolean isSettled() {
    Instant now = Instant.now();
    return Stream.of(modified, changed)
        .allMatch(
            time -> {
              Duration tick =
                  time.equals(time.truncatedTo(ChronoUnit.SECONDS)) ? COARSE_TICK : FINE_TICK;
              Duration write =
                  Duration.ofMillis(Math.min(size, MAX_WRITE_BYTES) / WRITTEN_BYTES_PER_MILLI);
              return Duration.between(time, now).abs().compareTo(tick.plus(write)) > 0;
            });
  }
}
