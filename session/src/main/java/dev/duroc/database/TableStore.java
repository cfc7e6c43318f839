package dev.duroc.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.storage.StagedFile;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.OwnerMarkers;
import dev.duroc.storage.table.TableFolder;
import dev.duroc.storage.table.WriteLock;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A directory of tables, with its {@code schema.sql}. Callers must lock it before changing it. */
final class TableStore {
  private static final Pattern FOLDER_NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_$ -]*");
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Catalog catalog;
  private final Storage storage;
  private final FilePath root;
  private final boolean persistent;
  private @Nullable WriteLock lock;

  TableStore(Catalog catalog, Storage storage, FilePath root, boolean persistent) {
    this.catalog = catalog;
    this.storage = storage;
    this.root = root;
    this.persistent = persistent;
  }

  Catalog catalog() {
    return catalog;
  }

  Storage storage() {
    return storage;
  }

  FilePath root() {
    return root;
  }

  /** Whether the store outlives the session, and so may be shared with other processes. */
  boolean isPersistent() {
    return persistent;
  }

  /**
   * Takes the lock unless it is already held, and returns the schema, which nobody else can then
   * change.
   */
  @CanIgnoreReturnValue
  SchemaFile lock(StatementHost host) {
    if (persistent && lock == null) {
      if (storage.find(root).isEmpty()) {
        storage.makeDirectories(root);
      }
      lock = WriteLock.acquire(storage, root.child(SchemaFile.NAME), host::checkNotCancelled);
      catalog.refresh();
    }
    return catalog.schema();
  }

  void unlock() {
    WriteLock held = lock;
    lock = null;
    if (held != null) {
      held.close();
    }
  }

  /** Rewrites {@code schema.sql}, unless the statement comes from that file. */
  void save(SchemaFile changed, StatementContext context) {
    saveAfter(() -> {}, changed, context);
  }

  /**
   * Like {@link #save}, but runs an accompanying change of rows just before publishing the schema.
   * The change runs only if the new schema could be staged.
   */
  void saveAfter(Runnable change, SchemaFile changed, StatementContext context) {
    SchemaFile old = catalog.schema();
    if (context.isIn(old) || changed.text().equals(old.text())) {
      change.run();
      return;
    }
    FilePath file = root.child(old.name());
    try (StagedFile staged = StagedFile.of(storage, file)) {
      staged.content().write((prefix(file, old) + changed.text()).getBytes(UTF_8));
      change.run();
      staged.publish(persistent);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    catalog.refresh();
  }

  /**
   * The byte order mark that precedes the file's text, if any. Fails if writing the text back would
   * change the file.
   */
  private String prefix(FilePath file, SchemaFile schema) throws IOException {
    if (storage.find(file).isEmpty()) {
      return "";
    }
    try (InputStream content = storage.open(file)) {
      byte[] bytes = content.readAllBytes();
      return Stream.of("", BYTE_ORDER_MARK)
          .filter(prefix -> Arrays.equals(bytes, (prefix + schema.text()).getBytes(UTF_8)))
          .findFirst()
          .orElseThrow(() -> WriteErrors.schemaNotUtf8(schema));
    }
  }

  TableLocation locationOf(TableDefinition table) {
    String location = table.location();
    if (location == null) {
      return locationOf(table.name());
    }
    FilePath path = storage.resolve(root, location);
    if (CharMatcher.anyOf("*?[{").matchesAnyOf(location) || root.startsWith(path)) {
      return new TableLocation(path, TableLocation.Owner.USER);
    }
    TableFolder folder = new TableFolder(storage, path);
    if (folder.exists()) {
      return new TableLocation(path, TableLocation.Owner.DUROC);
    } else if (folder.isVacant()) {
      return new TableLocation(path, TableLocation.Owner.NOBODY);
    }
    boolean isFolder = storage.find(path).filter(FileEntry::isDirectory).isPresent();
    return new TableLocation(
        path, isFolder ? TableLocation.Owner.USER_FOLDER_AT_LOCATION : TableLocation.Owner.USER);
  }

  /**
   * The declared table that a folder was created for. Any other table that reads the folder is only
   * an alias for those rows.
   */
  Optional<TableDefinition> tableStoredAt(FilePath folder) {
    OwnerMarkers markers = OwnerMarkers.in(storage, folder);
    SchemaFile schema = catalog.schema();
    List<TableDefinition> tables =
        schema.names().stream().flatMap(name -> schema.table(name).stream()).toList();
    return tables.stream()
        .filter(table -> table.location() != null && markers.has(identity(table)))
        .findFirst()
        .or(
            () ->
                schema
                    .table(markers.folder().name())
                    .filter(table -> table.location() == null)
                    .filter(table -> markers.isOf(locationOf(table).path())));
  }

  /** Whether the table's own CREATE created its folder, which is then deleted with the table. */
  boolean isManaged(TableDefinition table, TableLocation location) {
    return location.owner() != TableLocation.Owner.USER
        && !catalog.schema().isExternal(table.name())
        && tableStoredAt(location.path()).filter(it -> it.name().equals(table.name())).isPresent();
  }

  /** Records that a table's CREATE has just created the folder at its LOCATION. */
  void markOwner(TableDefinition table, TableLocation location) {
    OwnerMarkers.in(storage, location.path()).add(identity(table));
  }

  /** Deletes the folder of a managed table, except for any files that someone else put there. */
  void deleteFolder(TableLocation location) {
    OwnerMarkers.in(storage, location.path()).deleteAll();
    folder(location).delete();
  }

  private static String identity(TableDefinition table) {
    return table.name().toLowerCase(Locale.ROOT) + "\n" + table.location();
  }

  /** The location of a table that has no LOCATION clause. */
  TableLocation locationOf(String name) {
    FilePath path = catalog.pathOf(name).map(root::child).orElse(null);
    if (path == null) {
      return new TableLocation(root.child(name), TableLocation.Owner.NOBODY);
    }
    return new TableLocation(
        path,
        new TableFolder(storage, path).exists()
            ? TableLocation.Owner.DUROC
            : TableLocation.Owner.USER);
  }

  /** Fails unless a folder can be created under the table's own name. */
  void requireCreatable(TableDefinition table, TableLocation location) {
    if (table.location() == null && location.owner() == TableLocation.Owner.NOBODY) {
      // Tableau starts the names of its temporary tables with `#`.
      String name = persistent ? table.name() : table.name().replaceFirst("^#", "");
      if (!FOLDER_NAME.matcher(name).matches()) {
        throw WriteErrors.badName(table);
      } else if (!folder(location).isVacant()) {
        throw WriteErrors.locationOccupied(table, location.path().relativeTo(root));
      }
    }
  }

  TableFolder folder(TableLocation location) {
    return new TableFolder(storage, location.path());
  }

  /** The data files at a location. Any change to the rows changes this list. */
  List<FileEntry> files(TableLocation location) {
    Optional<FileEntry> file = storage.find(location.path()).filter(entry -> !entry.isDirectory());
    return file.isPresent() ? List.of(file.get()) : folder(location).files();
  }
}
