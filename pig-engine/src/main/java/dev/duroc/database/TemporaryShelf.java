package dev.duroc.database;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.Location;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Gate;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Inputs;
import dev.duroc.storage.Scratch;
import dev.duroc.storage.Snapshots;
import dev.duroc.storage.Storage;
import dev.duroc.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The private local directory that holds a session's temporary tables, in the form of any others.
 * It is made for the first of them, and has a gate of its own that lets nothing out of it.
 */
final class TemporaryShelf implements AutoCloseable {
  private final Catalog empty = new Catalog(DataDirectory.EMPTY);
  private @Nullable Scratch scratch;
  private @Nullable Shelf shelf;
  private boolean closed;

  /**
   * Every session has one, so this is where the temporary files of killed processes are cleared.
   */
  TemporaryShelf() {
    Scratch.deleteAbandoned();
  }

  synchronized Shelf shelf() {
    if (shelf == null) {
      if (closed) {
        throw Diagnostic.error(ErrorCode.CANCELLED, "the session is closed").toException();
      }
      try {
        scratch = new Scratch();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      FilePath root = scratch.path();
      Storage storage = new Storage(new Stores(Map.of(), Map.of()), Gate.confinedTo(root));
      Catalog catalog = new Catalog(new TableDirectory(storage, root, Map::of));
      shelf = new Shelf(catalog, storage, root, /* lasting= */ false);
    }
    return shelf;
  }

  synchronized Catalog catalog() {
    return shelf == null ? empty : shelf.catalog();
  }

  /** Other files, and these. No user can make this directory the base of a location. */
  synchronized Inputs addedTo(Inputs others) {
    if (shelf == null) {
      return others;
    }
    FilePath root = shelf.root();
    Inputs own = new Snapshots(shelf.storage());
    return new Inputs() {
      @Override
      public List<InputFile> list(Location location) {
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
    if (!closed && shelf != null) {
      try {
        shelf.storage().close();
        requireNonNull(scratch).close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    closed = true;
  }
}
