package dev.duroc.storage.transaction;

import com.google.common.collect.ImmutableMap;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The effect of renames that have not been carried out: where the file at each path is really
 * stored. Immutable, so a savepoint is just a reference to one.
 *
 * @param entries the paths that differ from the disk, each with all that is below it. An empty
 *     value says that nothing is there.
 */
public record FileOverlay(ImmutableMap<FilePath, Optional<FilePath>> entries) {
  public static final FileOverlay EMPTY = new FileOverlay(ImmutableMap.of());

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Returns a view for reading, in which the renames have been carried out. */
  public Storage over(Storage storage) {
    return isEmpty() ? storage : over(storage, () -> this);
  }

  /** Returns a view for reading that always shows the overlay that is current. */
  public static Storage over(Storage storage, Supplier<FileOverlay> current) {
    return storage.through(
        store -> {
          FileOverlay overlay = current.get();
          return overlay.isEmpty() ? store : new OverlayFileStore(store, overlay);
        });
  }

  /** Where the file at a path is stored, unless the overlay has removed it. */
  public Optional<FilePath> storedAt(FilePath path) {
    Optional<FilePath> entry = entries.get(path);
    if (entry != null) {
      return entry;
    }
    return isEmpty() || path.names().isEmpty()
        ? Optional.of(path)
        : storedAt(path.parent()).map(folder -> folder.child(path.name()));
  }

  /** The paths directly in a folder that have an entry. */
  Stream<FilePath> entriesIn(FilePath folder) {
    return entries.keySet().stream()
        .filter(
            path -> path.names().size() == folder.names().size() + 1 && path.startsWith(folder));
  }

  FileOverlay after(Step step) {
    Map<FilePath, Optional<FilePath>> changed = new HashMap<>();
    if (step instanceof Step.Move move) {
      entries.forEach(
          (path, stored) -> {
            if (!path.startsWith(move.target())) {
              changed.put(moved(path, move), stored);
            }
          });
      changed.put(move.target(), storedAt(move.source()));
      if (!TransactionNames.matches(move.source())) {
        changed.put(move.source(), Optional.empty());
      }
    } else if (step instanceof Step.Link link) {
      changed.putAll(entries);
      changed.put(link.link(), storedAt(link.target()));
    } else {
      return this;
    }
    return new FileOverlay(ImmutableMap.copyOf(changed));
  }

  /** Where a path is after a move. */
  static FilePath moved(FilePath path, Step.Move move) {
    return path.startsWith(move.source())
        ? move.target().descendant(path.namesBelow(move.source()))
        : path;
  }
}
