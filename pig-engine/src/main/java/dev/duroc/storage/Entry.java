package dev.duroc.storage;

import java.time.Instant;

/**
 * A file or directory that exists.
 *
 * @param size its length in bytes
 */
public record Entry(FilePath path, Kind kind, long size, Instant modified) {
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
