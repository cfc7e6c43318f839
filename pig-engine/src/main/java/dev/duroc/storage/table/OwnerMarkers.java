package dev.duroc.storage.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.util.List;

/**
 * The empty marker files that record which table's CREATE created a folder at a LOCATION. The owner
 * is stored as a hash in the file's name, so that printing all of the folder's files prints only
 * rows.
 */
public final class OwnerMarkers {
  private static final String PREFIX = "_duroc-";
  private static final int HASH_DIGITS = 16;

  private final Storage storage;
  private final FilePath folder;
  private final List<FilePath> markers;

  private OwnerMarkers(Storage storage, FilePath folder, List<FilePath> markers) {
    this.storage = storage;
    this.folder = folder;
    this.markers = markers;
  }

  /** Lists the markers that are now in a folder, which need not exist. */
  public static OwnerMarkers in(Storage storage, FilePath path) {
    if (!path.isValid() || storage.find(path).filter(FileEntry::isDirectory).isEmpty()) {
      return new OwnerMarkers(storage, path, List.of());
    }
    return new OwnerMarkers(
        storage,
        storage.realPath(path),
        storage.allChildren(path).stream()
            .map(FileEntry::path)
            .filter(OwnerMarkers::isMarker)
            .toList());
  }

  /** The folder, with symbolic links followed. */
  public FilePath folder() {
    return folder;
  }

  /** Whether a path resolves to this folder. */
  public boolean isOf(FilePath path) {
    return storage.find(path).isPresent() && storage.realPath(path).equals(folder);
  }

  public boolean has(String owner) {
    return markers.stream().anyMatch(marker -> marker.name().equals(nameFor(owner)));
  }

  /** The name of an owner's marker. */
  public static String nameFor(String owner) {
    return PREFIX + Hashing.sha256().hashString(owner, UTF_8).toString().substring(0, HASH_DIGITS);
  }

  public static boolean isMarker(FilePath file) {
    return file.name().startsWith(PREFIX);
  }
}
