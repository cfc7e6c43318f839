package dev.duroc.storage.transaction;

import com.google.common.collect.Sets;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that commits have removed on HDFS, and that queries may still be reading. A local file
 * outlives its name while it is open, but one on HDFS does not. So it is kept for a while under a
 * hidden name, and readers find it by its inode.
 */
public final class RetiredFiles {
  /** A smaller file is deleted at once, so its readers must copy it. */
  public static final int MIN_BYTES = 256 << 10;

  private static final Duration RETENTION = Duration.ofHours(1);
  private static final String UNTIL = "-until-";

  /** Ends the name of a file in the data directory that says which folder has retired files. */
  private static final String POINTER = ".folder";

  private static final Pattern NAME = Pattern.compile(".*" + UNTIL + "(\\d{1,12})(\\.folder)?");

  private RetiredFiles() {}

  /** Whether a file, or any in a folder, is kept once it has been removed. */
  static boolean isKept(Storage storage, FilePath stored) {
    return stored.scheme().equals("hdfs")
        && storage
            .attempt("read", stored, store -> store.find(stored))
            .filter(entry -> isLarge(storage, entry))
            .isPresent();
  }

  /** Disposes of what a commit has moved to hidden names. If that fails, a later writer does. */
  static void retire(Storage storage, FilePath root, List<FilePath> removed) {
    String suffix = UNTIL + Instant.now().plus(RETENTION).getEpochSecond();
    Set<FilePath> folders = Sets.newHashSet(Set.of(root));
    for (FilePath path : removed) {
      try {
        if (!isKept(storage, path)) {
          MetadataFiles.discard(storage, path);
          continue;
        }
        String name = path.name() + suffix;
        storage.changeUnchecked(
            "write", path, store -> store.rename(path, path.parent().child(name)));
        if (folders.add(path.parent())) {
          MetadataFiles.publish(
              storage,
              root.child(name + POINTER),
              path.parent().withScheme(),
              root.child(path.name()),
              /* replace= */ false);
        }
      } catch (DurocException e) {
        // It is hidden, and harms no reader.
      }
    }
  }

  /**
   * Deletes a directory's hidden files in a folder: those of transactions that were stopped, and
   * the retired ones whose time is up, there or in a folder that it points to.
   */
  static void sweep(Storage storage, FilePath folder, TransactionNames names) {
    for (FilePath path : expiredIn(storage, folder, names)) {
      if (path.name().endsWith(POINTER)) {
        try {
          MetadataFiles.read(storage, path).stream()
              .flatMap(other -> expiredIn(storage, folder.resolve(other), names).stream())
              .forEach(retired -> MetadataFiles.discard(storage, retired));
        } catch (DurocException e) {
          // The folder has moved. It is swept when it is next written.
        }
      }
      MetadataFiles.discard(storage, path);
    }
  }

  private static List<FilePath> expiredIn(
      Storage storage, FilePath folder, TransactionNames names) {
    long now = Instant.now().getEpochSecond();
    return storage
        .attempt("read", folder, store -> store.childrenStartingWith(folder, names.prefix()))
        .stream()
        .filter(
            path -> {
              Matcher name = NAME.matcher(path.name());
              return !name.matches() || Long.parseLong(name.group(1)) <= now;
            })
        .toList();
  }

  private static boolean isLarge(Storage storage, FileEntry entry) {
    return entry.isDirectory()
        ? storage.attempt("read", entry.path(), store -> store.children(entry.path())).stream()
            .anyMatch(child -> isLarge(storage, child))
        : entry.size() >= MIN_BYTES;
  }
}
