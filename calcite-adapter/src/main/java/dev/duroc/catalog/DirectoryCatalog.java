package dev.duroc.catalog;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqllexer.Identifiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data directory as a database. The directory itself is the default schema, and each subfolder
 * that is not a managed table is another. Each call sees the current state. Not thread-safe.
 */
public final class DirectoryCatalog implements Catalog {
  private final DataDirectory directory;
  private final FileTableCache fileTables;
  private final PlanDependencies dependencies = new PlanDependencies();
  private final Map<String, DirectorySchema> schemasByFolder = new HashMap<>();
  private @Nullable Map<String, List<DataDirectory.Entry>> cachedListings;

  public DirectoryCatalog(DataDirectory directory) {
    this.directory = directory;
    this.fileTables = new FileTableCache(directory);
  }

  /** Leaves out the subfolders that hold no table, or only the parts of one. */
  @Override
  public List<String> schemaNames() {
    return withCachedListing(
        () ->
            Stream.concat(Stream.of(SCHEMA), subfolders().filter(this::holdsTables))
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList());
  }

  @Override
  public Optional<DirectorySchema> schema(String name) {
    return QualifiedNames.isDataDirectory(name)
        ? Optional.of(defaultSchema())
        : Identifiers.matching(name, subfolders().toList()).stream()
            .filter(folder -> !directory.isManaged(folder))
            .findFirst()
            .map(this::inFolder);
  }

  @Override
  public DirectorySchema defaultSchema() {
    return inFolder("");
  }

  /** The schemas whose {@code schema.sql} declares anything, and can be read. */
  public List<DirectorySchema> declaringSchemas() {
    return withCachedListing(
        () ->
            Stream.concat(
                    Stream.of(defaultSchema()),
                    subfolders()
                        .filter(folder -> !defaultSchema().declarations().names().contains(folder))
                        .map(this::inFolder)
                        .filter(DirectoryCatalog::declaresAnything))
                .toList());
  }

  @Override
  public <T> T withCachedListing(Supplier<T> work) {
    if (cachedListings != null) {
      return work.get();
    }
    cachedListings = new HashMap<>();
    try {
      return work.get();
    } finally {
      cachedListings = null;
    }
  }

  /** The definitions that plans were built from. */
  public PlanDependencies dependencies() {
    return dependencies;
  }

  /**
   * Forces every {@code schema.sql} to be reread, even if a coarse clock has left its version
   * unchanged.
   */
  public void refresh() {
    schemasByFolder.values().forEach(DirectorySchema::refresh);
  }

  /** See {@link FileTableCache#invalidateSampledTypes}. */
  public boolean invalidateSampledTypes() {
    return fileTables.invalidateSampledTypes();
  }

  public DataDirectory directory() {
    return directory;
  }

  FileTableCache fileTables() {
    return fileTables;
  }

  /** The visible entries of a folder. */
  List<DataDirectory.Entry> entries(String folder) {
    return cachedListings == null
        ? TableFiles.visible(directory, folder)
        : cachedListings.computeIfAbsent(folder, path -> TableFiles.visible(directory, path));
  }

  private DirectorySchema inFolder(String folder) {
    return schemasByFolder.computeIfAbsent(folder, path -> new DirectorySchema(this, path));
  }

  private Stream<String> subfolders() {
    return entries("").stream()
        .filter(DataDirectory.Entry::directory)
        .map(DataDirectory.Entry::name)
        .filter(name -> !QualifiedNames.isReserved(name));
  }

  private boolean holdsTables(String folder) {
    try {
      return !directory.isManaged(folder)
          && entries(folder).stream()
              .anyMatch(
                  entry ->
                      SchemaFile.isNamed(entry.name())
                          || (!TableFiles.isPart(entry)
                              && TableFiles.tableName(directory, folder + "/", entry).isPresent()));
    } catch (DurocException unreadable) {
      // A folder that the session may not list must not hide the other schemas.
      return false;
    }
  }

  private static boolean declaresAnything(DirectorySchema schema) {
    try {
      return !schema.declarations().names().isEmpty();
    } catch (DurocException unreadable) {
      // No table of that folder can be used, and the file may be some other program's.
      return false;
    }
  }
}
