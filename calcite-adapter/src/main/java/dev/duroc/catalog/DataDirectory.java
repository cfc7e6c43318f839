package dev.duroc.catalog;

import com.google.common.collect.Lists;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileVersion;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.DataType;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The files under a data directory. Paths are relative to it, and separated by {@code /}. */
public interface DataDirectory {
  /** An empty directory. */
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
   * @param name the last component of its path
   * @param version equal to an earlier version only if the file has not been changed or replaced
   *     since
   */
  record Entry(String name, boolean directory, long size, @Nullable Object version) {}

  /** Lists a directory's current entries, in any order. The data directory itself is {@code ""}. */
  List<Entry> list(String directory) throws IOException;

  /** Lists only the names in a directory, hidden ones included, which is much faster. */
  default List<String> names(String directory) {
    try {
      return Lists.transform(list(directory), Entry::name);
    } catch (IOException e) {
      throw SnifferErrors.unreadable(directory, e);
    }
  }

  default boolean isFolder(String path) {
    return !names(path).isEmpty();
  }

  /** Runs a listing of several folders so that it sees all of a commit's files, or none. */
  default <T> T betweenCommits(Function<DataDirectory, T> listing) {
    return listing.apply(this);
  }

  /** Reads the columns of a file that carries its own schema, as a struct. */
  default DataType schemaOf(String file, BinaryFormat format, boolean logicalTypes) {
    throw Diagnostic.unsupported("reading " + format + " here").toException();
  }

  /** Opens a file, and decompresses it if it is compressed. */
  InputStream open(String file) throws IOException;

  /**
   * Returns the location of exactly this file or directory, whatever characters its path contains.
   */
  FileLocation locate(String path, Span span);

  /** Returns the files that match a path or a glob, each with its full path as its name. */
  default List<Entry> files(String pattern) {
    throw Diagnostic.error(
            ErrorCode.MISSING_FILE, "there is no data directory to hold `" + pattern + "`")
        .toException();
  }

  /**
   * Returns the current version of each file that matches a path or a glob, if a scan can check it
   * later.
   */
  default Map<URI, FileVersion> versions(String path) {
    return Map.of();
  }

  /**
   * Returns the text of a hidden file, such as {@code .pig_schema}, that is in or next to the given
   * path.
   */
  default Optional<String> metadata(String path, String name) throws IOException {
    return Optional.empty();
  }

  /** The session's settings, some of which control how tables are read. */
  default Map<String, String> settings() {
    return Map.of();
  }

  /** Whether a path is the folder of a managed table, which Duroc created to hold its rows. */
  default boolean isManaged(String path) {
    return false;
  }

  /** Whether a view of a folder was stored at a time when every qualifier meant that folder. */
  default boolean ignoresQualifiers(String folder, String view) {
    return false;
  }
}
