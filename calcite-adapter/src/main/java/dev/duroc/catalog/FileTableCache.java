package dev.duroc.catalog;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileVersion;
import dev.duroc.algebra.RowRange;
import dev.duroc.builtin.type.SchemaJson;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Span;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Caches the tables that are inferred from files. A table is inferred again only when its files,
 * definition or options have changed.
 */
final class FileTableCache {
  /** All the inputs from which a table was inferred. */
  private record Inputs(
      TableFiles files,
      @Nullable TableDefinition definition,
      ReadOptions options,
      Optional<String> storedSchema) {}

  /**
   * A table, and how it was inferred.
   *
   * @param options those of its inputs, unless its sample was found too small
   * @param settled false if its files could have changed since without getting new versions
   */
  private record CacheEntry(
      Inputs inputs,
      ReadOptions options,
      boolean settled,
      Table table,
      Map<URI, FileVersion> versions) {}

  /**
   * Files of up to this size are sniffed at each request until they are settled, and others once
   * more after that.
   */
  private static final long CHEAP_BYTES = 1 << 20;

  /**
   * The latest inference of each larger table, by its directory and inputs, which all sessions
   * share.
   */
  private static final Cache<List<Object>, CacheEntry> SHARED =
      CacheBuilder.newBuilder().maximumSize(1000).softValues().build();

  private final DataDirectory directory;
  private final Map<String, CacheEntry> entries = new HashMap<>();

  /** The tables whose sampled types were, or may have been, wrong. */
  private final List<Inputs> needsFullSample = new ArrayList<>();

  /** The file versions from which each table was inferred, kept while the table is in use. */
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

  /** Returns the table whose name came from {@link #nameForPath}. */
  Table atPath(String name) {
    return describe(TableFiles.matching(directory, name.substring(1, name.length() - 1)), null);
  }

  Table describe(TableFiles files, @Nullable TableDefinition definition) {
    if (definition != null) {
      definition.requireReadable();
    }
    Inputs inputs =
        new Inputs(files, definition, options(files, definition), storedSchema(files, definition));
    CacheEntry cached = entries.get(files.path());
    CacheEntry same = cached != null && cached.inputs().equals(inputs) ? cached : null;
    CacheEntry entry;
    if (same == null) {
      boolean sampleWasTooSmall = needsFullSample.remove(inputs);
      entry =
          sharedOrInferred(
              inputs,
              sampleWasTooSmall
                  ? inputs.options().with(ReadOption.SAMPLE, "all")
                  : inputs.options());
    } else if (same.settled() || (files.bytes() > CHEAP_BYTES && !isSettled(files))) {
      entry = same;
    } else {
      entry = sharedOrInferred(inputs, same.options());
    }
    entries.put(files.path(), entry);
    versions.put(entry.table(), entry.versions());
    return entry.table();
  }

  private CacheEntry sharedOrInferred(Inputs inputs, ReadOptions options) {
    TableFiles files = inputs.files();
    if (files.bytes() <= CHEAP_BYTES || files.partitioning() != null) {
      return infer(inputs, options);
    }
    List<Object> key = List.of(directory.locate(files.path(), Span.NOWHERE).base(), inputs);
    CacheEntry shared = SHARED.getIfPresent(key);
    if (shared != null && (options.equals(inputs.options()) || options.equals(shared.options()))) {
      files.nonEmptyFiles().forEach(this::checkReadable);
      return shared;
    }
    CacheEntry entry = infer(inputs, options);
    // A dataset lists its files through the session that described it.
    if (entry.settled()
        && !entry.versions().isEmpty()
        && !(entry.table().format() instanceof Dataset)) {
      SHARED.put(key, entry);
    }
    return entry;
  }

  private CacheEntry infer(Inputs inputs, ReadOptions options) {
    TableFiles files = inputs.files();
    boolean settled = isSettled(files);
    // A partitioned table's files are checked when a scan has chosen among them.
    Map<URI, FileVersion> before =
        files.partitioning() == null ? directory.versions(files.path()) : Map.of();
    Table table =
        new TableFactory(directory, inputs.definition(), options)
            .describe(options.is(ReadOption.SAMPLE, "all") ? files.complete(directory) : files);
    // A sniffer may have taken the cancellation for a fault of the file.
    Cancellation.check();
    return new CacheEntry(
        inputs, options, settled, table, mayGrow(table) ? before : withoutFingerprints(before));
  }

  /** A session that may not read a file must not learn its columns from another. */
  private void checkReadable(DataDirectory.Entry file) {
    try {
      directory.open(file.name()).close();
    } catch (IOException e) {
      throw SnifferErrors.unreadable(file.name(), e);
    }
  }

  private static boolean isSettled(TableFiles files) {
    return files.files().stream()
        .allMatch(file -> !(file.version() instanceof FileVersion version) || version.isSettled());
  }

  /** Returns the file versions from which a table was inferred. */
  Map<URI, FileVersion> versionsOf(Table table) {
    return versions.getOrDefault(table, Map.of());
  }

  /**
   * Whether the table's files may be appended to. Rows appended below a total row would not be
   * read.
   */
  private static boolean mayGrow(Table table) {
    return table.format().sniffResult().rowRanges().values().stream()
        .allMatch(RowRange::isSeekable);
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
   * Invalidates the tables that were inferred from a sample, so that all their rows are sniffed
   * when they are next requested. Returns whether there were any.
   */
  boolean invalidateSampledTypes() {
    return entries
        .values()
        .removeIf(
            cached ->
                cached.table().format().sniffResult().provisional()
                    && !needsFullSample.contains(cached.inputs())
                    && needsFullSample.add(cached.inputs()));
  }

  /**
   * Merges a table's options. Its definition overrides the session's settings, which cannot change
   * how program-written files are split.
   */
  private ReadOptions options(TableFiles files, @Nullable TableDefinition definition) {
    ReadOptions options =
        ReadOptions.of(
            directory.settings(),
            definition == null ? files.settingNames() : List.of(definition.name()));
    if (definition == null) {
      return options;
    } else if (!files.isHandEdited()) {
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
