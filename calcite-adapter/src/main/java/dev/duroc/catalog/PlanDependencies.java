package dev.duroc.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The definitions that plans were built from. A plan may run only against rows that were committed
 * with those same definitions, or it would take one column for another.
 */
public final class PlanDependencies {
  /**
   * A table or a view, as a plan saw it.
   *
   * @param signature all of its definition that the plan depends on; empty if it was not declared
   * @param located whether it has a LOCATION
   */
  public record Dependency(DirectorySchema schema, String name, String signature, boolean located) {
    static Dependency on(DirectorySchema schema, SchemaFile declared, String name) {
      Optional<TableDefinition> table = declared.table(name);
      String signature =
          declared
              .view(name)
              .map(view -> view.body().text())
              .or(() -> table.map(Dependency::layout))
              .orElse("");
      return new Dependency(
          schema, name, signature, table.map(TableDefinition::location).isPresent());
    }

    public boolean isCurrent() {
      return equals(on(schema, schema.declarations(), name));
    }

    private static String layout(TableDefinition table) {
      return table.columns().stream()
              .map(column -> column.name() + " " + column.type().typeName())
              .collect(joining(", "))
          + table.storedDelimiter()
          + table.location();
    }
  }

  private final Set<Dependency> lookups = new HashSet<>();

  /** By identity, and for as long as the plan lives: an alias may be run much later. */
  private final Map<FileLocation, Dependency> scans = new MapMaker().weakKeys().makeMap();

  /** Returns the names that have been looked up since the last call. */
  @CanIgnoreReturnValue
  public Set<Dependency> takeLookups() {
    Set<Dependency> taken = Set.copyOf(lookups);
    lookups.clear();
    return taken;
  }

  /** The table that a scan reads, unless it reads a path. */
  public Optional<Dependency> of(FileScan scan) {
    return Optional.ofNullable(scans.get(scan.location()));
  }

  void recordLookup(DirectorySchema schema, SchemaFile declared, String name) {
    lookups.add(Dependency.on(schema, declared, name));
  }

  void recordScan(FileScan scan, DirectorySchema schema, SchemaFile declared, String name) {
    scans.put(scan.location(), Dependency.on(schema, declared, name));
  }
}
