package dev.duroc.storage.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.util.List;

/**
 * The empty files that say which table's CREATE made a folder at a LOCATION. The owner is in the
 * name, as a hash, so that whatever prints all of a folder prints only rows.
 */
public final class OwnerMarkers {
  private static final String PREFIX = "_duroc-";
  private static final int HASH_DIGITS = 16;

  private final Storage storage;
  private final FilePath folder;
  private final List<FilePath> marks;

  private OwnerMarkers(Storage storage, FilePath folder, List<FilePath> marks) {
    this.storage = storage;
    this.folder = folder;
    this.marks = marks;
  }

  /** The marks that a folder holds now. It need not exist. */
  public static OwnerMarkers in(Storage storage, FilePath path) {
    if (!path.isPossible() || storage.find(path).filter(FileEntry::isDirectory).isEmpty()) {
      return new OwnerMarkers(storage, path, List.of());
    }
    return new OwnerMarkers(
        storage,
        storage.realPath(path),
        storage.allChildren(path).stream()
            .map(FileEntry::path)
            .filter(file -> file.name().startsWith(PREFIX))
            .toList());
  }

  /** The folder, with symbolic links followed. */
  public FilePath folder() {
    return folder;
  }

  /** Whether a path leads to this folder. */
  public boolean isOf(FilePath path) {
    return storage.find(path).isPresent() && storage.realPath(path).equals(folder);
  }

  public boolean has(String owner) {
    return marks.stream().anyMatch(mark -> mark.name().equals(nameFor(owner)));
  }

  public void add(String owner) {
    new MetadataFile(storage, folder, folder.child(nameFor(owner))).write("");
  }

  public void deleteAll() {
    marks.forEach(mark -> new MetadataFile(storage, mark.parent(), mark).delete());
  }

  private static String nameFor(String owner) {
    return PREFIX + Hashing.sha256().hashString(owner, UTF_8).toString().substring(0, HASH_DIGITS);
  }
}
