package dev.duroc.session;

import dev.duroc.algebra.Location;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.diagnostic.Span;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Shows the catalog a session's data directory, as far as the gate allows. */
final class TableDirectory implements DataDirectory {
  private final Storage storage;
  private final FilePath root;

  private TableDirectory(Workspace workspace) {
    storage = workspace.storage();
    root = workspace.data();
  }

  static DataDirectory of(SessionOptions options, Workspace workspace) {
    return options.data() == null ? EMPTY : new TableDirectory(workspace);
  }

  @Override
  public List<Entry> list(String directory) {
    FilePath path = directory.isEmpty() ? root : storage.resolve(root, directory);
    if (storage.find(path).filter(entry -> entry.isDirectory()).isEmpty()) {
      return List.of();
    }
    return storage.children(path).stream()
        .map(
            child ->
                new Entry(
                    child.path().name(),
                    child.isDirectory(),
                    child.size(),
                    child.modified().toEpochMilli()))
        .toList();
  }

  @Override
  public InputStream open(String file) throws IOException {
    return storage.open(storage.list(locate(file, Span.NOWHERE)).get(0), 0);
  }

  /** Nothing needs escaping, because a path that exists is never taken for a glob. */
  @Override
  public Location locate(String path, Span span) {
    return new Location(root.toUri(), path, span);
  }
}
