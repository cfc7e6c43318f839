package dev.duroc.storage.transaction;

import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import dev.duroc.storage.fs.HeldFile;
import dev.duroc.storage.fs.Permissions;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A file system as it will be once an overlay's renames are done. It can only be read. */
record OverlayFileStore(FileStore disk, FileOverlay overlay) implements FileStore {
  @Override
  public Optional<FileEntry> find(FilePath path) throws IOException {
    Optional<FilePath> stored = overlay.storedAt(path);
    return stored.isEmpty()
        ? Optional.empty()
        : disk.find(stored.get()).map(entry -> entry.at(path));
  }

  @Override
  public List<FileEntry> children(FilePath directory) throws IOException {
    return merge(directory, disk.children(stored(directory)));
  }

  @Override
  public List<FileEntry> listLocated(FileEntry entry) throws IOException {
    List<FileEntry> listed = disk.listLocated(entry.at(stored(entry.path())));
    return entry.isDirectory()
        ? merge(entry.path(), listed)
        : listed.stream().map(file -> file.at(entry.path())).toList();
  }

  @Override
  public List<FilePath> childrenStartingWith(FilePath directory, String prefix) throws IOException {
    if (overlay.equals(FileOverlay.EMPTY)) {
      return disk.childrenStartingWith(directory, prefix);
    }
    return children(directory).stream()
        .map(FileEntry::path)
        .filter(path -> path.name().startsWith(prefix))
        .toList();
  }

  /** A file that is stored elsewhere counts as being where it is shown, unless it is a link. */
  @Override
  public FilePath realPath(FilePath path) throws IOException {
    FilePath stored = overlay.storedAt(path).orElse(path);
    FilePath real = disk.realPath(stored);
    return stored.equals(path) || !real.equals(disk.realPath(stored.parent()).child(stored.name()))
        ? real
        : realPath(path.parent()).child(path.name());
  }

  @Override
  public InputStream open(FilePath file, long offset) throws IOException {
    return disk.open(stored(file), offset);
  }

  @Override
  public Optional<HeldFile> hold(FileEntry file) throws IOException {
    return disk.hold(file.at(stored(file.path())));
  }

  @Override
  public OutputStream create(FilePath file) {
    throw readOnly();
  }

  @Override
  public OutputStream create(FilePath file, Permissions permissions) {
    throw readOnly();
  }

  @Override
  public void makeDirectories(FilePath directory) {
    throw readOnly();
  }

  @Override
  public void rename(FilePath source, FilePath target) {
    throw readOnly();
  }

  @Override
  public void replace(FilePath source, FilePath target) {
    throw readOnly();
  }

  @Override
  public Optional<Closeable> tryLock(FilePath file) {
    throw readOnly();
  }

  @Override
  public void delete(FilePath path) {
    throw readOnly();
  }

  private List<FileEntry> merge(FilePath directory, List<FileEntry> stored) throws IOException {
    List<FileEntry> merged = new ArrayList<>();
    for (FileEntry entry : stored) {
      FilePath path = directory.child(entry.path().name());
      if (!overlay.entries().containsKey(path)) {
        merged.add(entry.at(path));
      }
    }
    for (FilePath path :
        overlay.entriesIn(directory).filter(path -> !TransactionNames.matches(path)).toList()) {
      find(path).ifPresent(merged::add);
    }
    return merged;
  }

  private FilePath stored(FilePath path) throws IOException {
    return overlay.storedAt(path).orElseThrow(() -> new NoSuchFileException(path.toString()));
  }

  private static IllegalStateException readOnly() {
    return new IllegalStateException("files are changed through a FileTransaction");
  }
}
