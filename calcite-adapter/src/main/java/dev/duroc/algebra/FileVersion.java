package dev.duroc.algebra;

import java.io.Serializable;
import java.time.Instant;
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
}
