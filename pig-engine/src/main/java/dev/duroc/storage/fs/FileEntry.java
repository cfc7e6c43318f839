package dev.duroc.storage.fs;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileVersion;
import org.jspecify.annotations.Nullable;

/**
 * The status of an existing file or directory.
 *
 * @param permissions null if the file system has no permissions
 * @param blocks its block locations, if they were requested and the file system has blocks
 */
public record FileEntry(
    FilePath path,
    Kind kind,
    FileVersion version,
    @Nullable Permissions permissions,
    ImmutableList<FileBlock> blocks) {

  /** The type of an entry, after following symbolic links. */
  public enum Kind {
    FILE,
    DIRECTORY,
    /** A pipe, a device or a dangling link. Its size does not reflect its content. */
    OTHER
  }

  /** Returns this entry under another path. */
  public FileEntry at(FilePath other) {
    return new FileEntry(other, kind, version, permissions, blocks);
  }

  /** The length in bytes. */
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
