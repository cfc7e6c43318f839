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

/** A directory of tables, with its {@code schema.sql}. Whoever changes it must lock it first. */
final class TableStore {
  private static final Pattern FOLDER_NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_$ -]*");
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Catalog catalog;
  private final Storage storage;
  private final FilePath root;
  private final boolean lasting;
  private @Nullable WriteLock lock;

  TableStore(Catalog catalog, Storage storage, FilePath root, boolean lasting) {
    this.catalog = catalog;
    this.storage = storage;
    this.root = root;
    this.lasting = lasting;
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

  /** Whether it outlasts the session, and so may be shared with other processes. */
  boolean isLasting() {
    return lasting;
  }

  /** Takes the lock unless it is held, and gives the definitions, which nobody else can change. */
  @CanIgnoreReturnValue
  SchemaFile lock(StatementHost host) {
    if (lasting && lock == null) {
      if (storage.find(root).isEmpty()) {
        storage.makeDirectories(root);
      }
      lock = WriteLock.take(storage, root.child(SchemaFile.NAME), host::checkNotCancelled);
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

  /** Writes {@code schema.sql} anew, unless the statement stands in that file itself. */
  void save(SchemaFile changed, StatementContext context) {
    saveAfter(() -> {}, changed, context);
  }

  /**
   * The same, straight after a change of rows that goes with it, which is made only if it can be.
   */
  void saveAfter(Runnable change, SchemaFile changed, StatementContext context) {
    SchemaFile old = catalog.schema();
    if (context.isIn(old) || changed.text().equals(old.text())) {
      change.run();
      return;
    }
    FilePath file = root.child(old.name());
    try (StagedFile draft = StagedFile.of(storage, file)) {
      draft.content().write((prefix(file, old) + changed.text()).getBytes(UTF_8));
      change.run();
      draft.publish(lasting);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    catalog.refresh();
  }

  /** What stands in the file before its text. Fails if writing the text back would change it. */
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

  TableLocation placeOf(TableDefinition table) {
    String location = table.location();
    if (location == null) {
      return placeOf(table.name());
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
   * The declared table that a folder was made for. Any other table that reads the folder is only a
   * second name for those rows.
   */
  Optional<TableDefinition> tableStoredAt(FilePath folder) {
    OwnerMarkers marks = OwnerMarkers.in(storage, folder);
    SchemaFile schema = catalog.schema();
    List<TableDefinition> tables =
        schema.names().stream().flatMap(name -> schema.table(name).stream()).toList();
    return tables.stream()
        .filter(table -> table.location() != null && marks.has(identity(table)))
        .findFirst()
        .or(
            () ->
                schema
                    .table(marks.folder().name())
                    .filter(table -> table.location() == null)
                    .filter(table -> marks.isOf(placeOf(table).path())));
  }

  /** Whether the table's own CREATE made its folder, which is then deleted with it. */
  boolean isManaged(TableDefinition table, TableLocation location) {
    return location.owner() != TableLocation.Owner.USER
        && !catalog.schema().isExternal(table.name())
        && tableStoredAt(location.path()).filter(it -> it.name().equals(table.name())).isPresent();
  }

  /** Records that a table's CREATE has just made the folder at its LOCATION. */
  void markAsMadeFor(TableDefinition table, TableLocation location) {
    OwnerMarkers.in(storage, location.path()).add(identity(table));
  }

  /** Deletes the folder of a managed table, but for any files that someone else put there. */
  void deleteFolder(TableLocation location) {
    OwnerMarkers.in(storage, location.path()).deleteAll();
    folder(location).delete();
  }

  private static String identity(TableDefinition table) {
    return table.name().toLowerCase(Locale.ROOT) + "\n" + table.location();
  }

  /** The place of a table that has no LOCATION. */
  TableLocation placeOf(String name) {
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

  /** Fails unless a table's folder can be made under the table's own name. */
  void requireRoom(TableDefinition table, TableLocation location) {
    if (table.location() == null && location.owner() == TableLocation.Owner.NOBODY) {
      // Tableau starts the names of its temporary tables with `#`.
      String name = lasting ? table.name() : table.name().replaceFirst("^#", "");
      if (!FOLDER_NAME.matcher(name).matches()) {
        throw WriteErrors.badName(table);
      } else if (!folder(location).isVacant()) {
        throw WriteErrors.inTheWay(table, location.path().seenFrom(root));
      }
    }
  }

  TableFolder folder(TableLocation location) {
    return new TableFolder(storage, location.path());
  }

  /** The files that hold rows at a place. Whoever changes the rows changes this. */
  List<FileEntry> files(TableLocation location) {
    Optional<FileEntry> file = storage.find(location.path()).filter(entry -> !entry.isDirectory());
    return file.isPresent() ? List.of(file.get()) : folder(location).files();
  }
}
