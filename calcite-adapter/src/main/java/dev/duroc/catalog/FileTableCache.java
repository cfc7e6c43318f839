package dev.duroc.catalog;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import dev.duroc.algebra.FileVersion;
import dev.duroc.algebra.RowRange;
import dev.duroc.builtin.type.SchemaJson;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TextFile;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes tables from their files, and again only when those, the declaration or the options have
 * changed.
 */
final class FileTableCache {
  /** All that a description was worked out from. */
  private record Basis(
      TableFiles files,
      @Nullable TableDefinition definition,
      ReadOptions options,
      Optional<String> storedSchema) {}

  private record Described(Basis basis, Table table) {}

  private final DataDirectory directory;
  private final Map<String, Described> described = new HashMap<>();

  /** The tables whose first rows have misled, or may have. */
  private final Set<Basis> doubted = new HashSet<>();

  /** The versions that each table was described from, for as long as the table is in use. */
  private final Map<Table, Map<URI, FileVersion>> versions = new MapMaker().weakKeys().makeMap();

  FileTableCache(DataDirectory directory) {
    this.directory = directory;
  }

  static String nameForPath(String path) {
    return "'" + path + "'";
  }

  static boolean isPath(String name) {
    return name.length() > 1 && name.startsWith("'") && name.endsWith("'");
  }

  /** The table that has a {@link #nameForPath}. */
  Table atPath(String name) {
    return describe(TableFiles.matching(directory, name.substring(1, name.length() - 1)), null);
  }

  Table describe(TableFiles files, @Nullable TableDefinition definition) {
    if (definition != null) {
      definition.requireReadable();
    }
    Basis basis =
        new Basis(files, definition, options(files, definition), storedSchema(files, definition));
    Described known = described.get(files.path());
    if (known == null || !known.basis().equals(basis)) {
      ReadOptions options =
          doubted.remove(basis) ? basis.options().with(ReadOption.SAMPLE, "all") : basis.options();
      Map<URI, FileVersion> before = directory.versions(files.path());
      known = new Described(basis, read(files, definition, options));
      versions.put(known.table(), mayGrow(known.table()) ? before : withoutFingerprints(before));
      described.put(files.path(), known);
    }
    return known.table();
  }

  /** The versions of its files that a table was described from. */
  Map<URI, FileVersion> versionsOf(Table table) {
    return versions.getOrDefault(table, Map.of());
  }

  /** Rows that were appended below a total would not be read. */
  private static boolean mayGrow(Table table) {
    return table.format().sniffResult().framings().values().stream().allMatch(RowRange::isSeekable);
  }

  private static Map<URI, FileVersion> withoutFingerprints(Map<URI, FileVersion> versions) {
    return Map.copyOf(Maps.transformValues(versions, version -> version.withFingerprint(null)));
  }

  private Optional<String> storedSchema(TableFiles files, @Nullable TableDefinition definition) {
    try {
      return definition == null && files.extension().isEmpty()
          ? directory.metadata(files.path(), SchemaJson.FILE_NAME)
          : Optional.empty();
    } catch (IOException e) {
      throw SnifferErrors.unreadable(files.path() + "/" + SchemaJson.FILE_NAME, e);
    }
  }

  /**
   * Has the tables that were judged by their first rows read in full when they are next asked for,
   * and says whether there are any.
   */
  boolean doubtGuesses() {
    return described
        .values()
        .removeIf(
            known ->
                known.table().format().sniffResult().provisional() && doubted.add(known.basis()));
  }

  private Table read(TableFiles files, @Nullable TableDefinition definition, ReadOptions options) {
    List<TextFile> texts = texts(files, options);
    boolean delimited = options.has(ReadOption.DELIMITER) || texts.isEmpty();
    if (files.extension().contains("json")
        || (!delimited
            && texts.get(0).looksLikeJson()
            && (definition == null || definition.columns().size() > 1))) {
      return JsonTableFactory.describe(files, texts, definition, options);
    }
    Optional<Table> stored =
        definition == null && files.extension().isEmpty()
            ? PigSchemaTableFactory.describe(directory, files, texts, options)
            : Optional.empty();
    return stored.orElseGet(
        () -> new CsvTableFactory(files, texts, definition, options).describe());
  }

  /** The encoding of a file is sought as far into it as the table's rows will be looked at. */
  private List<TextFile> texts(TableFiles files, ReadOptions options) {
    ReadOptions decoding =
        files.savedByHand() ? options : options.orElse(ReadOption.ENCODING, "UTF-8");
    List<TextFile> texts = new ArrayList<>();
    long extent = SnifferState.extent(options);
    for (DataDirectory.Entry file : files.withRows()) {
      texts.add(
          TextFile.of(
              file.name(), () -> directory.open(file.name()), decoding, Math.max(1, extent)));
      extent -= file.size();
    }
    return texts;
  }

  /** A declaration outweighs the session, which cannot change how a program's files are cut. */
  private ReadOptions options(TableFiles files, @Nullable TableDefinition definition) {
    ReadOptions options =
        ReadOptions.of(
            directory.settings(),
            definition == null ? files.settingNames() : List.of(definition.name()));
    if (definition == null) {
      return options;
    } else if (!files.savedByHand()) {
      options = options.only(ReadOption.DATE_ORDER).with(ReadOption.DECIMAL_MARK, ".");
    }
    if (definition.delimiter() != null) {
      options = options.with(ReadOption.DELIMITER, definition.delimiter().toString());
    }
    for (Map.Entry<String, TableDefinition.Property> entry : definition.properties().entrySet()) {
      TableDefinition.Property property = entry.getValue();
      ReadOption option = ReadOption.named(entry.getKey(), property.keySpan()).orElse(null);
      if (option != null) {
        options = options.with(option, option.read(property.value(), property.valueSpan()));
      }
    }
    return options;
  }
}
