package dev.duroc.storage.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.duroc.algebra.FileLocation;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.transaction.FileOverlay;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Several tables as they were at one moment, between two commits. It takes no lock, and writes
 * nothing.
 *
 * <p>The tables are listed, then the journal is looked for, and then they are listed again. If the
 * listings agree, they held at the moment of that look. And at that moment either no commit was
 * under way, or its remaining steps were those that the listings took into account.
 */
public final class Snapshot implements AutoCloseable {
  private static final Duration MAX_TIME = Duration.ofMinutes(1);

  /**
   * What to include.
   *
   * @param paths those that may be the folders of managed tables
   * @param located the users' folders to which statements may add files
   */
  public record Scope(Set<FilePath> paths, Set<FileLocation> located) {}

  /**
   * One listing. Of a user's files only the names count, since other programs may be appending to
   * them.
   */
  private record Listing(
      Map<FilePath, List<FileEntry>> managed, Map<FileLocation, List<InputFile>> located) {
    boolean agreesWith(Listing other) {
      return managed.equals(other.managed) && names().equals(other.names());
    }

    private Map<FileLocation, List<URI>> names() {
      return Maps.transformValues(located, files -> Lists.transform(files, InputFile::uri));
    }
  }

  private final Storage disk;
  private final FileOverlay overlay;
  private final Map<FilePath, PinnedTable> tables = new HashMap<>();
  private final Map<FileLocation, List<InputFile>> located;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Snapshot(Storage disk, FileOverlay overlay, Map<FileLocation, List<InputFile>> located) {
    this.disk = disk;
    this.overlay = overlay;
    this.located = located;
  }

  /** Takes a snapshot of files that no other session can be changing. */
  public static Snapshot ofOwn(Storage disk, FileOverlay overlay, Scope scope) {
    return pin(disk, overlay, list(overlay.over(disk), scope));
  }

  /**
   * Takes a snapshot of what has been committed.
   *
   * @param journal returns the overlay of the data directory's journal, as it is at that time
   */
  public static Snapshot ofCommitted(Storage disk, Supplier<FileOverlay> journal, Scope scope) {
    Stopwatch time = Stopwatch.createStarted();
    DurocException lastFailure = null;
    while (time.elapsed().compareTo(MAX_TIME) < 0) {
      Cancellation.check();
      FileOverlay overlay = journal.get();
      Listing first = list(overlay.over(disk), scope);
      Snapshot snapshot = null;
      try {
        snapshot = pin(disk, overlay, first);
      } catch (DurocException e) {
        lastFailure = e;
      }
      boolean consistent = false;
      try {
        consistent =
            journal.get().equals(overlay) && list(overlay.over(disk), scope).agreesWith(first);
      } finally {
        if (!consistent && snapshot != null) {
          snapshot.close();
        }
      }
      if (consistent && snapshot != null) {
        return snapshot;
      } else if (consistent) {
        throw requireNonNull(lastFailure);
      }
    }
    throw Diagnostic.error(
            ErrorCode.SERIALIZATION_FAILURE, "the tables changed each time that they were listed")
        .fix("run this again")
        .toException();
  }

  /** The overlay through which the tables were listed. */
  public FileOverlay overlay() {
    return overlay;
  }

  /** The folders of the managed tables. */
  public Set<FilePath> folders() {
    return tables.keySet();
  }

  /** Whether each table of this snapshot has the same files in another. */
  public boolean isPartOf(Snapshot other) {
    return tables.entrySet().stream()
        .allMatch(
            table ->
                other
                    .table(table.getKey())
                    .map(PinnedTable::files)
                    .equals(Optional.of(table.getValue().files())));
  }

  /** Returns the same snapshot, to be closed separately. */
  public Snapshot share() {
    Snapshot copy = new Snapshot(disk, overlay, located);
    tables.forEach((folder, table) -> copy.tables.put(folder, table.retain()));
    return copy;
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      tables.values().forEach(PinnedTable::release);
    }
  }

  Storage storage() {
    return overlay.over(disk);
  }

  Optional<PinnedTable> table(FilePath folder) {
    return Optional.ofNullable(tables.get(folder));
  }

  Optional<List<InputFile>> filesAt(FileLocation location) {
    return Optional.ofNullable(located.get(location));
  }

  private static Snapshot pin(Storage disk, FileOverlay overlay, Listing listing) {
    Snapshot snapshot = new Snapshot(disk, overlay, listing.located());
    try {
      listing
          .managed()
          .forEach(
              (folder, files) ->
                  snapshot.tables.put(folder, new PinnedTable(disk, overlay, files)));
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  /**
   * Leaves out what cannot be listed. Either it is being moved, or its scan will report the error.
   */
  private static Listing list(Storage storage, Scope scope) {
    Listing listing = new Listing(new HashMap<>(), new HashMap<>());
    for (FilePath path : scope.paths()) {
      TableFolder folder = new TableFolder(storage, path);
      unlessFailing(() -> folder.exists() ? folder.files() : null)
          .ifPresent(files -> listing.managed().put(path, files));
    }
    for (FileLocation location : scope.located()) {
      unlessFailing(() -> storage.list(location))
          .ifPresent(files -> listing.located().put(location, files));
    }
    return listing;
  }

  private static <T> Optional<T> unlessFailing(Supplier<@Nullable T> listing) {
    try {
      return Optional.ofNullable(listing.get());
    } catch (DurocException e) {
      return Optional.empty();
    }
  }
}
