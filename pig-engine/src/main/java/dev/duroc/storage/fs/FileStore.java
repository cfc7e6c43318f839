package dev.duroc.storage.fs;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/**
 * One kind of file system. It does as it is told: {@link dev.duroc.storage.Storage} asks the gate
 * first.
 */
public interface FileStore {
  Optional<FileEntry> find(FilePath path) throws IOException;

  /** The entries of a directory, in any order. */
  List<FileEntry> children(FilePath directory) throws IOException;

  /** The same entries, or the one of a file, with their {@link FileEntry#blocks}. */
  default List<FileEntry> located(FileEntry fileOrDirectory) throws IOException {
    return fileOrDirectory.isDirectory()
        ? children(fileOrDirectory.path())
        : List.of(fileOrDirectory);
  }

  List<FilePath> childrenStartingWith(FilePath directory, String prefix) throws IOException;

  /** Where a path leads once its symbolic links are followed. Its last names need not exist. */
  FilePath realPath(FilePath path) throws IOException;

  InputStream open(FilePath file, long offset) throws IOException;

  /** Starts a file that must not exist, in a directory that must. */
  OutputStream create(FilePath file) throws IOException;

  /** The same, for a file that is at no moment more open than {@code permissions}. */
  OutputStream create(FilePath file, Permissions permissions) throws IOException;

  void makeDirectories(FilePath directory) throws IOException;

  /** Fails if {@code target} exists. */
  void rename(FilePath source, FilePath target) throws IOException;

  /** Whether nobody can see a directory here when it is partly renamed. */
  default boolean renamesInOneStep(FilePath path) throws IOException {
    return true;
  }

  /** Renames a file over another in one step, so that one of the two is there at every moment. */
  void replace(FilePath source, FilePath target) throws IOException;

  /** Waits until a file, or the list of a directory's entries, is on the disk. */
  default void sync(FilePath path) throws IOException {}

  /** Takes a lock that is known by a file, which it creates, unless someone else holds it. */
  Optional<Closeable> tryLock(FilePath file) throws IOException;

  /** Deletes a file, or a directory and all in it. Deletes a link, never what it leads to. */
  void delete(FilePath path) throws IOException;

  /** Moves a path to the trash, if the file system keeps one, and says whether it did. */
  default boolean moveToTrash(FilePath path) throws IOException {
    return false;
  }
}
