package dev.duroc.catalog;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.plan.RelOptCluster;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a data directory. Each call sees the directory as it is now, and a file is opened
 * only when its table is first asked for, or has changed. Names match in any case. It is not safe
 * to use from two threads at once.
 */
public final class Catalog {
  private static final String SCHEMA_FILE = "schema.sql";

  /** A table, with all that its description was worked out from. */
  private record Described(TableFiles files, @Nullable Declaration declaration, Table table) {}

  private final DataDirectory directory;
  private final Map<String, Described> described = new HashMap<>();
  private Optional<DataDirectory.Entry> schemaEntry = Optional.empty();
  private List<Declaration> declarations = List.of();

  public Catalog(DataDirectory directory) {
    this.directory = directory;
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
    return files.map(found -> describe(found, declaration));
  }

  /** A plan that reads the table, for a query that names it at {@code span}. */
  public FileScan scan(Table table, RelOptCluster cluster, Span span) {
    return table.scan(cluster, directory.locate(table.path(), span));
  }

  private Table describe(TableFiles files, @Nullable Declaration declaration) {
    Described known = described.get(files.path());
    if (known != null
        && known.files().equals(files)
        && Objects.equals(known.declaration(), declaration)) {
      return known.table();
    }
    Table table =
        declaration == null
            ? InferredTables.describe(directory, files)
            : DeclaredTables.describe(directory, files, declaration);
    described.put(files.path(), new Described(files, declaration, table));
    return table;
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
    try (Reader reader = Sample.open(directory, file)) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return new Source(file, text.toString());
    } catch (IOException e) {
      throw TableErrors.unreadable(file, e);
    }
  }
}
