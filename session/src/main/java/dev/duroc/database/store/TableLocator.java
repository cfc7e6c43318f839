package dev.duroc.database.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.OwnerMarkers;
import dev.duroc.storage.table.TableFolder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds where the tables of a schema are stored, and whose files those are. */
public record TableLocator(TableStore store, DirectorySchema schema) {
  private static final Pattern FOLDER_NAME =
      Pattern.compile("#*[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_$ -]*");

  /** Fails unless a table or a schema can have a folder of its own name. */
  public static void requireFolderName(String kind, String name, Span span) {
    if (!FOLDER_NAME.matcher(name).matches()) {
      throw WriteErrors.badName(kind, name, span);
    }
  }

  public WriteTarget target(TableDefinition table) {
    return new WriteTarget(store, schema, table, locationOf(table));
  }

  /** A table as it can be read, whether or not it is declared. */
  public Optional<WriteTarget> table(String name) {
    return schema
        .declarations()
        .table(name)
        .or(() -> schema.table(name).map(found -> TableDefinition.inferred(found.table())))
        .map(this::target);
  }

  public TableLocation locationOf(TableDefinition table) {
    if (table.location() == null) {
      return locationOf(table.name());
    }
    String location = schema.pathOfLocation(table.location());
    FilePath path = store.storage().resolve(store.root(), location);
    if (CharMatcher.anyOf("*?[{").matchesAnyOf(location)
        || store.folderOf(schema).startsWith(path)) {
      return new TableLocation(path, TableLocation.Owner.USER);
    }
    TableFolder folder = new TableFolder(store.storage(), path);
    if (folder.exists()) {
      return new TableLocation(path, TableLocation.Owner.DUROC);
    } else if (folder.isVacant()) {
      return new TableLocation(path, TableLocation.Owner.NOBODY);
    }
    boolean isFolder = store.storage().find(path).filter(FileEntry::isDirectory).isPresent();
    return new TableLocation(
        path, isFolder ? TableLocation.Owner.USER_FOLDER_AT_LOCATION : TableLocation.Owner.USER);
  }

  /** The location of a table that has no LOCATION clause. */
  public TableLocation locationOf(String name) {
    FilePath path =
        schema
            .pathOf(name)
            .map(found -> store.root().descendant(Splitter.on('/').splitToList(found)))
            .orElse(null);
    if (path == null) {
      return new TableLocation(store.folderOf(schema).child(name), TableLocation.Owner.NOBODY);
    }
    return new TableLocation(
        path,
        new TableFolder(store.storage(), path).exists()
            ? TableLocation.Owner.DUROC
            : TableLocation.Owner.USER);
  }

  /**
   * The declared table, of any schema, that a folder was created for. Any other table that reads
   * the folder is only an alias for those rows.
   */
  public Optional<WriteTarget> tableStoredAt(FilePath folder) {
    OwnerMarkers markers = OwnerMarkers.in(store.storage(), folder);
    return Stream.concat(
            Stream.of(schema),
            Stream.of(store.catalog()).flatMap(catalog -> catalog.declaringSchemas().stream()))
        .flatMap(candidate -> new TableLocator(store, candidate).ownerOf(markers).stream())
        .findFirst();
  }

  /** The name of the file that says which table's CREATE made the folder at its LOCATION. */
  public String ownerMarker(TableDefinition table) {
    return OwnerMarkers.nameFor(identity(table));
  }

  private Optional<WriteTarget> ownerOf(OwnerMarkers markers) {
    SchemaFile declared = schema.declarations();
    return declared.tables().stream()
        .filter(table -> table.location() != null && markers.has(identity(table)))
        .findFirst()
        .or(
            () ->
                declared
                    .table(markers.folder().name())
                    .filter(table -> table.location() == null)
                    .filter(table -> markers.isOf(locationOf(table).path())))
        .map(this::target);
  }

  /**
   * Tables of one name and LOCATION in two schemas differ, unless the LOCATION is in the schema's
   * own folder.
   */
  private String identity(TableDefinition table) {
    String location = requireNonNull(table.location());
    boolean outside =
        !schema.folder().isEmpty()
            && !schema.pathOfLocation(location).startsWith(schema.folder() + "/");
    return table.name().toLowerCase(Locale.ROOT)
        + "\n"
        + location
        + (outside ? "\n" + schema.folder() : "");
  }
}
