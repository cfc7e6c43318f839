package dev.duroc.translate.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.DefinitionEditor;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqltype.DataType;
import dev.duroc.translate.pig.GivenData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * A view of a data directory with additional tables declared. A table that has no file gets a
 * virtual CSV file that contains only its header.
 */
final class DirectoryOverlay implements DataDirectory, GivenData {
  private final DirectorySchema real;
  private final Map<String, byte[]> files = new HashMap<>();
  private final Set<String> locations = new HashSet<>();

  /** The virtual files that hold a table's real rows. */
  private final Set<String> filled = new LinkedHashSet<>();

  /** The virtual files whose rows are known, though nothing will write them. */
  private final Set<String> expected = new HashSet<>();

  private SchemaFile schema;
  private long changes;

  private final Set<String> guessed = new HashSet<>();
  private final boolean headers;

  /** Creates an overlay whose virtual files have a header if {@code headers} is set. */
  DirectoryOverlay(DirectorySchema real, boolean headers) {
    this.real = real;
    this.headers = headers;
    this.schema = real.declarations();
  }

  /** Declares a table. If it has no file, returns the path at which its rows are assumed to be. */
  @CanIgnoreReturnValue
  Optional<String> declare(String name, Span statement) {
    return change(name, schema.withDefinition(name, statement));
  }

  /**
   * Declares a table whose rows are in a file that no earlier table has had, and returns its path.
   */
  Optional<String> declareInNewFile(String name, Span statement) {
    int number = 2;
    while (files.containsKey(name + "_" + number + ".csv")
        || real.pathOf(name + "_" + number).isPresent()) {
      number++;
    }
    String path = name + "_" + number + ".csv";
    if (schema.withDefinition(name, statement).table(name).orElseThrow().location() != null) {
      return declare(name, statement);
    }
    files.put(path, new byte[0]);
    return declare(
        name,
        Span.of(statement.text() + "\nLOCATION " + Quoting.literal(path), statement.dialect()));
  }

  /** Gives a declared table's file these rows, in place of any that the real directory has. */
  void fill(String name, List<List<@Nullable String>> rows) {
    filled.add(put(name, rows));
  }

  /** Gives a table that has no file the rows that its file is expected to have. */
  void fillForTrials(String name, List<List<@Nullable String>> rows) {
    expected.add(put(name, rows));
  }

  private String put(String name, List<List<@Nullable String>> rows) {
    TableDefinition table = schema.table(name).orElseThrow();
    String path = pathOf(table);
    StringBuilder text = new StringBuilder(locations.contains(path) ? "" : header(table));
    rows.forEach(row -> text.append(line(row, table)));
    files.put(path, text.toString().getBytes(UTF_8));
    changes++;
    return path;
  }

  /** The text of each file that {@link #fill} has given its rows, by path. */
  Map<String, String> rows() {
    return Maps.toMap(filled, path -> new String(files.get(path), UTF_8));
  }

  void alter(String name, Alteration action) {
    change(name, DeclarationEdits.apply(DefinitionEditor.of(schema, name), action).file());
  }

  SchemaFile declarations() {
    return schema;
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
    String path = pathOf(table);
    boolean moved = table.location() != null && files.containsKey(path);
    if (!moved && (table.location() != null ? exists(path) : real.pathOf(name).isPresent())) {
      return Optional.empty();
    } else if (!moved && (table.location() != null || table.delimiter() != null)) {
      locations.add(path);
    } else {
      files.keySet().removeIf(path::equalsIgnoreCase);
      files.put(path, header(table).getBytes(UTF_8));
      filled.remove(path);
      expected.remove(path);
    }
    return Optional.of(path);
  }

  private static String pathOf(TableDefinition table) {
    return requireNonNullElse(
        table.location(), table.name() + (table.delimiter() == null ? ".csv" : ""));
  }

  private String header(TableDefinition table) {
    return headers ? line(Lists.transform(table.columns(), Table.Column::name), table) : "";
  }

  /** A row of one NULL is written as {@code ""}, since an empty line is no row. */
  private static String line(List<? extends @Nullable String> row, TableDefinition table) {
    CharMatcher special = CharMatcher.anyOf("\"\r\n" + table.storedDelimiter());
    String line =
        row.stream()
            .map(
                field ->
                    field == null
                        ? ""
                        : field.isEmpty() || special.matchesAnyOf(field)
                            ? Quoting.csvField(field)
                            : field)
            .collect(joining(String.valueOf(table.storedDelimiter())));
    return (line.isEmpty() ? "\"\"" : line) + "\n";
  }

  private boolean exists(String path) {
    try {
      return !real.catalog().directory().files(path).isEmpty();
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
    return isMissing(path) && !expected.contains(path);
  }

  void markGuessed(String path) {
    guessed.add(path);
  }

  @Override
  public boolean isGuessed(String path) {
    return guessed.contains(path) && isMissing(path);
  }

  @Override
  public boolean isMissing(String path) {
    return (files.containsKey(path) || locations.contains(path)) && !filled.contains(path);
  }

  @Override
  public Map<String, byte[]> unwrittenFiles() {
    return files;
  }

  @Override
  public List<DataDirectory.Entry> list(String directory) throws IOException {
    List<DataDirectory.Entry> entries = new ArrayList<>(real.catalog().directory().list(directory));
    if (directory.isEmpty()) {
      entries.removeIf(
          entry ->
              files.keySet().stream().anyMatch(entry.name()::equalsIgnoreCase)
                  || filled.stream()
                      .anyMatch(
                          (FilenameUtils.getBaseName(entry.name()) + ".csv")::equalsIgnoreCase));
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
        : real.catalog().directory().open(file);
  }

  @Override
  public DataType schemaOf(String file, BinaryFormat format, boolean logicalTypes) {
    return real.catalog().directory().schemaOf(file, format, logicalTypes);
  }

  @Override
  public FileLocation locate(String path, Span span) {
    return files.containsKey(path) || locations.contains(path)
        ? new FileLocation(URI.create("file:/"), path, span)
        : real.catalog().directory().locate(path, span);
  }

  @Override
  public List<DataDirectory.Entry> files(String pattern) {
    return real.catalog().directory().files(pattern);
  }

  @Override
  public Optional<String> metadata(String path, String name) throws IOException {
    return files.containsKey(path)
        ? Optional.empty()
        : real.catalog().directory().metadata(path, name);
  }

  @Override
  public Map<String, String> settings() {
    return real.catalog().directory().settings();
  }

  @Override
  public boolean isManaged(String path) {
    return locations.contains(path) || real.catalog().directory().isManaged(path);
  }

  @Override
  public boolean ignoresQualifiers(String folder, String view) {
    return real.catalog().directory().ignoresQualifiers(folder, view);
  }
}
