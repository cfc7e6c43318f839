package dev.duroc.storage;

import com.google.common.collect.ImmutableList;
import java.time.Instant;

/**
 * A file or directory that exists.
 *
 * @param size its length in bytes
 * @param blocks where its bytes are kept, if the file system was asked and has blocks
 */
public record Entry(
    FilePath path, Kind kind, long size, Instant modified, ImmutableList<FileBlock> blocks) {
  Entry(FilePath path, Kind kind, long size, Instant modified) {
    this(path, kind, size, modified, ImmutableList.of());
  }

  /** What is found at a path, once symbolic links are followed. */
  public enum Kind {
    FILE,
    DIRECTORY,
    /** A pipe, a device or a link that leads nowhere. Its size says nothing of its content. */
    OTHER
  }

  public boolean isDirectory() {
    return kind == Kind.DIRECTORY;
  }

  public boolean isHidden() {
    return FilePath.isHidden(path.name());
  }
}
