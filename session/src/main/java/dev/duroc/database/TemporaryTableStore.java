package dev.duroc.database;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileLocation;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.storage.local.TempDirectory;
import dev.duroc.storage.table.SnapshotInputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The private local directory that holds a session's temporary tables, in the same format as other
 * tables. It is created for the first such table, and has its own access control, confined to the
 * directory.
 */
final class TemporaryTableStore implements AutoCloseable {
  private final Catalog empty = new Catalog(DataDirectory.EMPTY);
  private @Nullable TempDirectory scratch;
  private @Nullable TableStore store;
  private boolean closed;

  /**
   * Also deletes the temporary files of killed processes, since every session creates one of these
   * stores.
   */
  TemporaryTableStore() {
    TempDirectory.deleteAbandoned();
  }

  synchronized TableStore store() {
    if (store == null) {
      if (closed) {
        throw Diagnostic.error(ErrorCode.CANCELLED, "the session is closed").toException();
      }
      try {
        scratch = new TempDirectory();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      FilePath root = scratch.path();
      Storage storage =
          new Storage(new FileStores(Map.of(), Map.of()), AccessControl.confinedTo(root));
      Catalog catalog = new Catalog(new StorageDataDirectory(storage, root, Map::of));
      store = new TableStore(catalog, storage, root, /* persistent= */ false);
    }
    return store;
  }

  synchronized Catalog catalog() {
    return store == null ? empty : store.catalog();
  }

  /**
   * Combines {@code others} with the files of the temporary tables. No user can make this directory
   * the base of a location.
   */
  synchronized InputFiles combineWith(InputFiles others) {
    if (store == null) {
      return others;
    }
    FilePath root = store.root();
    InputFiles own = new SnapshotInputFiles(store.storage());
    return new InputFiles() {
      @Override
      public List<InputFile> list(FileLocation location) {
        return (FilePath.of(location.base()).equals(root) ? own : others).list(location);
      }

      @Override
      public InputStream open(InputFile file, long offset) throws IOException {
        return (FilePath.of(file.uri()).startsWith(root) ? own : others).open(file, offset);
      }

      @Override
      public boolean isPrivate(InputFile file) {
        return FilePath.of(file.uri()).startsWith(root) || others.isPrivate(file);
      }
    };
  }

  @Override
  public synchronized void close() {
    if (!closed && store != null) {
      try {
        store.storage().close();
        requireNonNull(scratch).close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    closed = true;
  }
}
