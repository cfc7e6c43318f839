package dev.duroc.storage.fs;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileVersion;
import org.jspecify.annotations.Nullable;

/**
 * A file or directory that exists.
 *
 * @param permissions null if the file system has none
 * @param blocks where its bytes are kept, if the file system was asked and has blocks
 */
public record FileEntry(
    FilePath path,
    Kind kind,
    FileVersion version,
    @Nullable Permissions permissions,
    ImmutableList<FileBlock> blocks) {

  /** What is found at a path, once symbolic links are followed. */
  public enum Kind {
    FILE,
    DIRECTORY,
    /** A pipe, a device or a link that leads nowhere. Its size says nothing of its content. */
    OTHER
  }

  /** Its length in bytes. */
  public long size() {
    return version.size();
  }

  public boolean isDirectory() {
    return kind == Kind.DIRECTORY;
  }

  public boolean isHidden() {
    return FilePath.isHidden(path.name());
  }
}
