package dev.duroc.catalog;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.survey.ReadOptions;
import dev.duroc.catalog.survey.TextFile;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.plan.RelOptCluster;

/**
 * The tables of a data directory. Each call sees the directory as it is now, and a file is opened
 * only when its table is first asked for, or has changed. Names match in any case. It is not safe
 * to use from two threads at once.
 */
public final class Catalog {
  private static final String SCHEMA_FILE = "schema.sql";

  private final DataDirectory directory;
  private final FileTables fileTables;
  private Optional<DataDirectory.Entry> schemaEntry = Optional.empty();
  private List<Declaration> declarations = List.of();

  public Catalog(DataDirectory directory) {
    this.directory = directory;
    this.fileTables = new FileTables(directory);
  }

  /** The names of the tables, sorted. */
  public List<String> tableNames() {
    List<DataDirectory.Entry> entries = TableFiles.visible(directory, "");
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    declarations(entries).forEach(declaration -> names.add(declaration.name()));
    entries.forEach(entry -> TableFiles.tableName(directory, entry).ifPresent(names::add));
    return List.copyOf(names);
  }

  /**
   * The table of that name, if there is one.
   *
   * @throws DurocException if there is, but its files cannot be read as a table
   */
  public Optional<Table> table(String name) {
    if (FileTables.isPath(name)) {
      return Optional.of(fileTables.atPath(name));
    }
    List<DataDirectory.Entry> entries = TableFiles.visible(directory, "");
    Declaration declaration =
        declarations(entries).stream()
            .filter(candidate -> candidate.name().equalsIgnoreCase(name))
            .findFirst()
            .orElse(null);
    Optional<TableFiles> files =
        declaration != null && declaration.location() != null
            ? TableFiles.at(directory, declaration.location())
            : TableFiles.named(directory, entries, name);
    if (declaration != null && files.isEmpty()) {
      throw TableErrors.noFile(declaration, Lists.transform(entries, DataDirectory.Entry::name));
    }
    return files.map(found -> fileTables.describe(found, declaration));
  }

  /** A plan that reads the table, for a query that names it at {@code span}. */
  public FileScan scan(Table table, RelOptCluster cluster, Span span) {
    return table.scan(cluster, directory.locate(table.path(), span));
  }

  /** The name of the table that a query gives by its path. */
  public static String nameForPath(String path) {
    return FileTables.nameForPath(path);
  }

  /** See {@link FileTables#doubtGuesses}. */
  public boolean doubtGuesses() {
    return fileTables.doubtGuesses();
  }

  private List<Declaration> declarations(List<DataDirectory.Entry> entries) {
    Optional<DataDirectory.Entry> entry =
        entries.stream().filter(e -> e.name().equalsIgnoreCase(SCHEMA_FILE)).findFirst();
    if (!entry.equals(schemaEntry)) {
      declarations = entry.map(file -> SchemaFile.parse(read(file.name()))).orElse(List.of());
      schemaEntry = entry;
    }
    return declarations;
  }

  private Source read(String file) {
    return new Source(
        file,
        TextFile.of(file, () -> directory.open(file), ReadOptions.NONE, Long.MAX_VALUE).read());
  }
}
