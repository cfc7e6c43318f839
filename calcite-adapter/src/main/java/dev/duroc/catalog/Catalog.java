package dev.duroc.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.TextFile;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a data directory. Each call sees the directory's current state, and a file is
 * opened only when its table is first requested or has changed. Names are case-insensitive. Not
 * thread-safe.
 */
public final class Catalog {
  /** The SQL database name of the data directory. */
  public static final String DATABASE = "duroc";

  /** The name of the schema that holds every table and view. */
  public static final String SCHEMA = "public";

  /** The name of the standard schema whose views describe {@link #SCHEMA}. */
  public static final String INFORMATION_SCHEMA = "information_schema";

  private final DataDirectory directory;
  private final FileTableCache fileTables;
  private DataDirectory.@Nullable Entry schemaEntry;
  private SchemaFile schema = SchemaFile.EMPTY;
  private @Nullable Supplier<List<DataDirectory.Entry>> cachedListing;

  public Catalog(DataDirectory directory) {
    this.directory = directory;
    this.fileTables = new FileTableCache(directory);
  }

  /** Runs some work, such as planning a query, against a single cached listing of the directory. */
  public <T> T withCachedListing(Supplier<T> work) {
    if (cachedListing != null) {
      return work.get();
    }
    cachedListing = Suppliers.memoize(() -> TableFiles.visible(directory, ""));
    try {
      return work.get();
    } finally {
      cachedListing = null;
    }
  }

  /** The names of the tables and the views, sorted. */
  public List<String> tableNames() {
    List<DataDirectory.Entry> entries = entries();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(schema(entries).names());
    entries.forEach(entry -> TableFiles.tableName(directory, entry).ifPresent(names::add));
    return List.copyOf(names);
  }

  /**
   * Returns the table with that name, if there is one.
   *
   * @throws DurocException if it exists, but its files cannot be read as a table
   */
  public Optional<Table> table(String name) {
    if (FileTableCache.isPath(name)) {
      return Optional.of(fileTables.atPath(name));
    }
    List<DataDirectory.Entry> entries = entries();
    return table(entries, name, schema(entries).table(name).orElse(null));
  }

  /**
   * Returns the table that a definition describes, whether or not the definition is in {@code
   * schema.sql}.
   */
  public Table table(TableDefinition definition) {
    return table(entries(), definition.name(), definition).orElseThrow();
  }

  /**
   * Extends an unknown-table error with the reason why a file or folder of that name is not a
   * table.
   */
  public Diagnostic explainUnknownTable(String name, Diagnostic unknown) {
    return entries().stream()
        .filter(
            entry ->
                FilenameUtils.getBaseName(entry.name()).equalsIgnoreCase(name)
                    || entry.name().equalsIgnoreCase(name))
        .flatMap(entry -> TableFiles.explainNotATable(directory, entry, unknown).stream())
        .findFirst()
        .orElse(unknown);
  }

  /** Returns the file or folder that a table name resolves to in the absence of a LOCATION. */
  public Optional<String> pathOf(String name) {
    List<DataDirectory.Entry> entries = entries();
    String folder = ManagedTableFactory.folder(entries, name);
    return directory.isManaged(folder)
        ? Optional.of(folder)
        : TableFiles.named(directory, entries, name).map(TableFiles::path);
  }

  public DataDirectory directory() {
    return directory;
  }

  /** The current contents of {@code schema.sql}. */
  public SchemaFile schema() {
    return schema(entries());
  }

  /**
   * Forces {@code schema.sql} to be reread, even if a coarse clock has left its version unchanged.
   */
  public void refresh() {
    schemaEntry = null;
  }

  private Optional<Table> table(
      List<DataDirectory.Entry> entries, String name, @Nullable TableDefinition definition) {
    if (definition != null) {
      String folder =
          requireNonNullElse(definition.location(), ManagedTableFactory.folder(entries, name));
      if (directory.isManaged(folder)) {
        return Optional.of(ManagedTableFactory.describe(definition, folder));
      }
    }
    Optional<TableFiles> files =
        definition != null && definition.location() != null
            ? TableFiles.at(directory, definition.location())
            : TableFiles.named(directory, entries, name);
    if (definition != null && files.isEmpty()) {
      throw schema.changesRows() && definition.location() == null
          ? CatalogErrors.notYetRun(definition)
          : CatalogErrors.noFile(definition, Lists.transform(entries, DataDirectory.Entry::name));
    }
    return files.map(found -> fileTables.describe(found, definition));
  }

  /** Returns a scan of the table, for a query that names it at {@code span}. */
  public FileScan scan(Table table, RelOptCluster cluster, Span span) {
    return table.scan(
        cluster,
        directory.locate(table.path(), span).withPlannedVersions(fileTables.versionsOf(table)));
  }

  /** Returns the name of a table that a query refers to by path. */
  public static String nameForPath(String path) {
    return FileTableCache.nameForPath(path);
  }

  /** See {@link FileTableCache#invalidateSampledTypes}. */
  public boolean invalidateSampledTypes() {
    return fileTables.invalidateSampledTypes();
  }

  private List<DataDirectory.Entry> entries() {
    return cachedListing == null ? TableFiles.visible(directory, "") : cachedListing.get();
  }

  private SchemaFile schema(List<DataDirectory.Entry> entries) {
    DataDirectory.Entry entry =
        entries.stream()
            .filter(candidate -> candidate.name().equalsIgnoreCase(SchemaFile.NAME))
            .findFirst()
            .orElse(null);
    if (entry == null) {
      schema = SchemaFile.EMPTY;
    } else if (!entry.equals(schemaEntry)) {
      Source source = read(entry.name());
      if (!source.equals(new Source(schema.name(), schema.text()))) {
        schema = new SchemaFile(source);
      }
    }
    schemaEntry = entry;
    return schema;
  }

  /** A cancellation must not stop DDL, which reads the schema file between its steps. */
  private Source read(String file) {
    return new Source(
        file,
        Cancellation.deferring(
            () ->
                TextFile.of(file, () -> directory.open(file), ReadOptions.NONE, Long.MAX_VALUE)
                    .read()));
  }
}
