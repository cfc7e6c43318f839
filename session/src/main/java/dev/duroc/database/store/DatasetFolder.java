package dev.duroc.database.store;

import dev.duroc.algebra.BinaryFormat;
import dev.duroc.catalog.FileNames;
import dev.duroc.catalog.PartitionName;
import dev.duroc.catalog.TableStorage;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.OwnerMarkers;
import dev.duroc.storage.transaction.FileTransaction;
import dev.duroc.storage.transaction.TransactionNames;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder of a table that is partitioned, or is stored as Parquet, ORC or Avro. */
public record DatasetFolder(Storage storage, FilePath path) {
  /**
   * The data files at any depth, in order of their paths. They are listed as they are asked for.
   */
  public Stream<FileEntry> files() {
    return entries()
        .filter(entry -> !entry.isHidden())
        .flatMap(
            entry ->
                entry.isDirectory()
                    ? new DatasetFolder(storage, entry.path()).files()
                    : Stream.of(entry).filter(file -> !FileNames.isStray(file.path().name())));
  }

  /** The files that INSERT OVERWRITE replaces. Fails if one of them may not be the table's. */
  public Stream<FileEntry> replaceableFiles(@Nullable BinaryFormat format) {
    return files()
        .map(
            file -> {
              if (!FileNames.isDataFile(file.path().namesBelow(path), format)) {
                throw Diagnostic.error(
                        ErrorCode.FORBIDDEN,
                        "`"
                            + String.join("/", file.path().namesBelow(path))
                            + "` would be deleted from `"
                            + path.name()
                            + "`")
                    .because("it is among the table's files, but is not named as one")
                    .fix("move it away, or start its name with `_`")
                    .toException();
              }
              return file;
            });
  }

  /** Deletes the folder or, if it also contains other files, only the files that Duroc wrote. */
  public void delete(FileTransaction files) {
    storage.checkAccess(path, AccessControl.Access.WRITE);
    if (holdsOnlyOwn()) {
      files.delete(path);
      return;
    }
    for (FileEntry entry : entries().toList()) {
      if (isPartition(entry)) {
        new DatasetFolder(storage, entry.path()).delete(files);
      } else if (isOwn(entry)) {
        files.delete(entry.path());
      }
    }
  }

  static boolean isOwn(FileEntry entry) {
    return !entry.isDirectory()
        && (entry.path().name().startsWith(TableStorage.PART_PREFIX)
            || OwnerMarkers.isMarker(entry.path()));
  }

  private boolean holdsOnlyOwn() {
    return entries()
        .allMatch(
            entry ->
                isOwn(entry)
                    || TransactionNames.matches(entry.path())
                    || (isPartition(entry)
                        && new DatasetFolder(storage, entry.path()).holdsOnlyOwn()));
  }

  /** A link leads to a folder that is not this table's to delete from. */
  private boolean isPartition(FileEntry entry) {
    return entry.isDirectory()
        && PartitionName.parse(entry.path().name()).isPresent()
        && storage.realPath(entry.path()).equals(storage.realPath(path).child(entry.path().name()));
  }

  private Stream<FileEntry> entries() {
    return storage.find(path).filter(FileEntry::isDirectory).isEmpty()
        ? Stream.of()
        : storage.allChildren(path).stream();
  }
}
