package dev.duroc.translate.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.FileLocation;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.translate.pig.GivenData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A view of a data directory with additional tables declared. A table that has no file gets a
 * virtual CSV file that contains only its header.
 */
final class DirectoryOverlay implements DataDirectory, GivenData {
  private final Catalog real;
  private final Map<String, byte[]> files = new HashMap<>();
  private final Set<String> locations = new HashSet<>();
  private SchemaFile schema;
  private long changes;

  private final boolean headers;

  /** Creates an overlay whose virtual files have a header if {@code headers} is set. */
  DirectoryOverlay(Catalog real, boolean headers) {
    this.real = real;
    this.headers = headers;
    this.schema = real.schema();
  }

  /** Declares a table. If it has no file, returns the path at which its rows are assumed to be. */
  @CanIgnoreReturnValue
  Optional<String> declare(String name, String statement) {
    return change(name, schema.withDefinition(name, statement));
  }

  void alter(String name, String statement) {
    change(name, schema.withStatement(statement));
  }

  Optional<TableDefinition> declaration(String name) {
    return schema.table(name);
  }

  @CanIgnoreReturnValue
  private Optional<String> change(String name, SchemaFile changed) {
    schema = changed;
    changes++;
    files.put(SchemaFile.NAME, schema.text().getBytes(UTF_8));
    TableDefinition table = schema.table(name).orElseThrow();
    if (table.location() != null ? exists(table.location()) : real.pathOf(name).isPresent()) {
      return Optional.empty();
    } else if (table.location() != null || table.delimiter() != null) {
      String location = requireNonNullElse(table.location(), name);
      locations.add(location);
      return Optional.of(location);
    }
    String header =
        table.columns().stream()
            .map(column -> Quoting.csvField(column.name()))
            .collect(joining(",", "", "\n"));
    files.put(name + ".csv", (headers ? header : "").getBytes(UTF_8));
    return Optional.of(name + ".csv");
  }

  private boolean exists(String path) {
    try {
      return !real.directory().files(path).isEmpty();
    } catch (DurocException missing) {
      return false;
    }
  }

  @Override
  public DataDirectory directory() {
    return this;
  }

  @Override
  public boolean isAssumed(String path) {
    return files.containsKey(path) || locations.contains(path);
  }

  @Override
  public Map<String, byte[]> unwrittenFiles() {
    return files;
  }

  @Override
  public List<DataDirectory.Entry> list(String directory) throws IOException {
    List<DataDirectory.Entry> entries = new ArrayList<>(real.directory().list(directory));
    if (directory.isEmpty()) {
      entries.removeIf(entry -> files.keySet().stream().anyMatch(entry.name()::equalsIgnoreCase));
      files.forEach(
          (name, content) ->
              entries.add(new DataDirectory.Entry(name, false, content.length, changes)));
    }
    return entries;
  }

  @Override
  public InputStream open(String file) throws IOException {
    return files.containsKey(file)
        ? new ByteArrayInputStream(files.get(file))
        : real.directory().open(file);
  }

  @Override
  public FileLocation locate(String path, Span span) {
    return files.containsKey(path) || locations.contains(path)
        ? new FileLocation(URI.create("file:/"), path, span)
        : real.directory().locate(path, span);
  }

  @Override
  public List<DataDirectory.Entry> files(String pattern) {
    return real.directory().files(pattern);
  }

  @Override
  public Optional<String> metadata(String path, String name) throws IOException {
    return files.containsKey(path) ? Optional.empty() : real.directory().metadata(path, name);
  }

  @Override
  public Map<String, String> settings() {
    return real.directory().settings();
  }

  @Override
  public boolean isManaged(String path) {
    return locations.contains(path) || real.directory().isManaged(path);
  }
}
