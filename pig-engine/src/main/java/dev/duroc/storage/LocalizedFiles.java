package dev.duroc.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.StorageErrors;
import dev.duroc.storage.local.LockedTempDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes files available on the local disk for code that uses only {@code java.io}, until this
 * object is closed.
 */
public final class LocalizedFiles implements AutoCloseable {
  /** The symbolic links that this process has created, counted once for each holder. */
  private static final Multiset<Path> LINKS = HashMultiset.create();

  private final Storage storage;
  private final Map<FilePath, Path> copies = new HashMap<>();
  private final List<Path> links = new ArrayList<>();
  private @Nullable LockedTempDirectory scratch;

  public LocalizedFiles(Storage storage) {
    this.storage = storage;
  }

  /** Returns the path of a file or folder if it is local, and otherwise that of a local copy. */
  public synchronized Path localize(FileEntry entry) {
    FilePath path = entry.path();
    if (path.isLocal()) {
      return path.toLocal();
    }
    try {
      if (!copies.containsKey(path)) {
        if (scratch == null) {
          scratch = new LockedTempDirectory();
        }
        Path copy = Files.createTempDirectory(scratch.files(), "").resolve(path.name());
        copy(entry, copy);
        copies.put(path, copy);
      }
      return requireNonNull(copies.get(path));
    } catch (IOException e) {
      throw StorageErrors.failed("copy", path, e);
    }
  }

  private void copy(FileEntry entry, Path target) throws IOException {
    if (entry.isDirectory()) {
      Files.createDirectory(target);
      for (FileEntry child : storage.children(entry.path())) {
        copy(child, target.resolve(child.path().name()));
      }
    } else {
      try (InputStream content = storage.open(entry.path())) {
        Files.copy(content, target);
      }
    }
  }

  /**
   * Creates {@code ./name} as a symbolic link to an entry, as Hadoop's distributed cache does for a
   * local job.
   */
  public synchronized void link(String name, FileEntry entry) {
    Path link = FilePath.of(Path.of("")).child(name).toLocal();
    Path target = localize(entry);
    synchronized (LINKS) {
      try {
        if (Files.isSymbolicLink(link)
            && !Files.exists(link)
            && LockedTempDirectory.contains(Files.readSymbolicLink(link))) {
          // A killed process left this link, and the copy that it points to has since been deleted.
          Files.delete(link);
        }
        if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
          Files.createSymbolicLink(link, target);
        } else if (!Files.exists(link) || !Files.isSameFile(link, target)) {
          throw Diagnostic.error(
                  ErrorCode.OUTPUT_EXISTS, "cannot put `" + entry.path() + "` at `./" + name + "`")
              .because("the working directory has another file of that name")
              .fix("move that file, or start Duroc in another directory")
              .toException();
        } else if (!LINKS.contains(link)) {
          return;
        }
      } catch (IOException e) {
        throw StorageErrors.failed("create", FilePath.of(link), e);
      }
      LINKS.add(link);
      links.add(link);
    }
  }

  @Override
  public synchronized void close() {
    try {
      synchronized (LINKS) {
        for (Path link : links) {
          if (LINKS.remove(link, 1) == 1) {
            Files.deleteIfExists(link);
          }
        }
      }
      links.clear();
      if (scratch != null) {
        scratch.close();
        scratch = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
