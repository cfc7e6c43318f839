package dev.duroc.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.TextFile;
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
 * The tables of a data directory. Each call sees the directory as it is now, and a file is opened
 * only when its table is first asked for, or has changed. Names match in any case. It is not safe
 * to use from two threads at once.
 */
public final class Catalog {
  /** What SQL calls the data directory. */
  public static final String DATABASE = "duroc";

  /** The name of the schema that holds every table and view. */
  public static final String SCHEMA = "public";

  /** The standard's schema of views that describe the other. */
  public static final String INFORMATION_SCHEMA = "information_schema";

  private final DataDirectory directory;
  private final FileTableCache fileTables;
  private DataDirectory.@Nullable Entry schemaEntry;
  private SchemaFile schema = SchemaFile.EMPTY;
  private @Nullable Supplier<List<DataDirectory.Entry>> listedOnce;

  public Catalog(DataDirectory directory) {
    this.directory = directory;
    this.fileTables = new FileTableCache(directory);
  }

  /** Does some work, such as planning a query, for all of which the directory is listed once. */
  public <T> T listingOnce(Supplier<T> work) {
    if (listedOnce != null) {
      return work.get();
    }
    listedOnce = Suppliers.memoize(() -> TableFiles.visible(directory, ""));
    try {
      return work.get();
    } finally {
      listedOnce = null;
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
   * The table of that name, if there is one.
   *
   * @throws DurocException if there is, but its files cannot be read as a table
   */
  public Optional<Table> table(String name) {
    if (FileTableCache.isPath(name)) {
      return Optional.of(fileTables.atPath(name));
    }
    List<DataDirectory.Entry> entries = entries();
    return table(entries, name, schema(entries).table(name).orElse(null));
  }

  /** The table that a declaration would make of its files, be it in {@code schema.sql} or not. */
  public Table table(TableDefinition definition) {
    return table(entries(), definition.name(), definition).orElseThrow();
  }

  /** Adds to the error for a name that is no table why a file or a folder of that name is none. */
  public Diagnostic explainAbsence(String name, Diagnostic unknown) {
    return entries().stream()
        .filter(
            entry ->
                FilenameUtils.getBaseName(entry.name()).equalsIgnoreCase(name)
                    || entry.name().equalsIgnoreCase(name))
        .flatMap(entry -> TableFiles.whyNoTable(directory, entry, unknown).stream())
        .findFirst()
        .orElse(unknown);
  }

  /** The file or the folder that a name leads to, if no LOCATION says otherwise. */
  public Optional<String> pathOf(String name) {
    List<DataDirectory.Entry> entries = entries();
    String folder = ManagedTableFactory.folder(entries, name);
    return directory.isStored(folder)
        ? Optional.of(folder)
        : TableFiles.named(directory, entries, name).map(TableFiles::path);
  }

  public DataDirectory directory() {
    return directory;
  }

  /** What {@code schema.sql} says now. */
  public SchemaFile schema() {
    return schema(entries());
  }

  /** Has {@code schema.sql} read again, even if a coarse clock has left its version as it was. */
  public void refresh() {
    schemaEntry = null;
  }

  private Optional<Table> table(
      List<DataDirectory.Entry> entries, String name, @Nullable TableDefinition definition) {
    if (definition != null) {
      String folder =
          requireNonNullElse(definition.location(), ManagedTableFactory.folder(entries, name));
      if (directory.isStored(folder)) {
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

  /** A plan that reads the table, for a query that names it at {@code span}. */
  public FileScan scan(Table table, RelOptCluster cluster, Span span) {
    return table.scan(
        cluster, directory.locate(table.path(), span).plannedFrom(fileTables.versionsOf(table)));
  }

  /** The name of the table that a query gives by its path. */
  public static String nameForPath(String path) {
    return FileTableCache.nameForPath(path);
  }

  /** See {@link FileTableCache#doubtGuesses}. */
  public boolean doubtGuesses() {
    return fileTables.doubtGuesses();
  }

  private List<DataDirectory.Entry> entries() {
    return listedOnce == null ? TableFiles.visible(directory, "") : listedOnce.get();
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

  private Source read(String file) {
    return new Source(
        file,
        TextFile.of(file, () -> directory.open(file), ReadOptions.NONE, Long.MAX_VALUE).read());
  }
}
