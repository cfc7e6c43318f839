package dev.duroc.storage.fs;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/**
 * One kind of file system. It does no access checks: {@link dev.duroc.storage.Storage} does those
 * first.
 */
public interface FileStore {
  Optional<FileEntry> find(FilePath path) throws IOException;

  /** The entries of a directory, in any order. */
  List<FileEntry> children(FilePath directory) throws IOException;

  /**
   * Returns the entries of a directory, or the entry of a file, with their {@link
   * FileEntry#blocks}.
   */
  default List<FileEntry> listLocated(FileEntry fileOrDirectory) throws IOException {
    return fileOrDirectory.isDirectory()
        ? children(fileOrDirectory.path())
        : List.of(fileOrDirectory);
  }

  List<FilePath> childrenStartingWith(FilePath directory, String prefix) throws IOException;

  /** Resolves the symbolic links in a path. Its last components need not exist. */
  FilePath realPath(FilePath path) throws IOException;

  InputStream open(FilePath file, long offset) throws IOException;

  /**
   * Holds a file open, if this file system then keeps its content when it is replaced or deleted.
   */
  default Optional<HeldFile> hold(FileEntry file) throws IOException {
    return Optional.empty();
  }

  /** Creates a file that must not exist, in a directory that must exist. */
  OutputStream create(FilePath file) throws IOException;

  /** Creates a new file whose permissions are at no time broader than {@code permissions}. */
  OutputStream create(FilePath file, Permissions permissions) throws IOException;

  void makeDirectories(FilePath directory) throws IOException;

  /** Renames a file or directory. Fails if {@code target} exists. */
  void rename(FilePath source, FilePath target) throws IOException;

  /** Whether a directory at this path is renamed atomically. */
  default boolean renamesAtomically(FilePath path) throws IOException {
    return true;
  }

  /** Atomically renames a file over another, so that the target exists at all times. */
  void replace(FilePath source, FilePath target) throws IOException;

  /** Waits until a file, or a directory's list of entries, has been written to disk. */
  default void sync(FilePath path) throws IOException {}

  /**
   * Tries to acquire the lock on a lock file, which is created if necessary. Returns empty if the
   * lock is already held.
   */
  Optional<Closeable> tryLock(FilePath file) throws IOException;

  /** Deletes a file, or a directory recursively. A symbolic link is deleted, never its target. */
  void delete(FilePath path) throws IOException;

  /** Moves a path to the trash, if the file system has one, and returns whether it did. */
  default boolean moveToTrash(FilePath path) throws IOException {
    return false;
  }
}
