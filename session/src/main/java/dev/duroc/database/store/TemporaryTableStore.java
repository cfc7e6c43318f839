package dev.duroc.database.store;

import static java.util.Objects.requireNonNull;

import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.local.TempDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The private local directory that holds a session's temporary tables, in the same format as other
 * tables. It is created for the first such table, and has its own access control, confined to the
 * directory.
 */
final class TemporaryTableStore implements AutoCloseable {
  private final DirectoryCatalog empty = new DirectoryCatalog(DataDirectory.EMPTY);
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
      store = new TableStore(storage, root, Map::of, /* persistent= */ false);
    }
    return store;
  }

  /** The store, if it has been created. */
  synchronized Optional<TableStore> ifCreated() {
    return Optional.ofNullable(store);
  }

  synchronized DirectoryCatalog catalog() {
    return store == null ? empty : store.catalog();
  }

  @Override
  public synchronized void close() {
    if (!closed && store != null) {
      try {
        store.disk().close();
        requireNonNull(scratch).close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    closed = true;
  }
}
