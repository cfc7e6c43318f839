package dev.duroc.catalog;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileVersion;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files under a data directory. Paths are relative to it, with {@code /} between names. */
public interface DataDirectory {
  /** A directory with nothing in it. */
  DataDirectory EMPTY =
      new DataDirectory() {
        @Override
        public List<Entry> list(String directory) {
          return List.of();
        }

        @Override
        public InputStream open(String file) throws IOException {
          throw new FileNotFoundException(file);
        }

        @Override
        public FileLocation locate(String path, Span span) {
          throw new IllegalStateException("an empty directory has no " + path);
        }
      };

  /**
   * A file or a directory.
   *
   * @param name the last part of its path
   * @param version equal to an earlier one only if the file has not been changed or replaced since
   */
  record Entry(String name, boolean directory, long size, @Nullable Object version) {}

  /** What a directory holds now, in any order. The data directory itself is {@code ""}. */
  List<Entry> list(String directory) throws IOException;

  /** Opens a file, and decompresses it if it is compressed. */
  InputStream open(String file) throws IOException;

  /** The location that names just this file or directory, whatever characters its path holds. */
  FileLocation locate(String path, Span span);

  /** The files that a path or a glob names, each with its whole path as its name. */
  default List<Entry> files(String pattern) {
    throw Diagnostic.error(
            ErrorCode.MISSING_FILE, "there is no data directory to hold `" + pattern + "`")
        .toException();
  }

  /** The version that each file at a path or a glob has now, if a scan can check it later. */
  default Map<URI, FileVersion> versions(String path) {
    return Map.of();
  }

  /** The text of a hidden file, such as {@code .pig_schema}, in or beside what a path names. */
  default Optional<String> metadata(String path, String name) throws IOException {
    return Optional.empty();
  }

  /** The session's settings, some of which say how to read tables. */
  default Map<String, String> settings() {
    return Map.of();
  }

  /** Whether a path is a folder that Duroc made for the rows of a table. */
  default boolean isStored(String path) {
    return false;
  }
}
