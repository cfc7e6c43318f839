package dev.duroc.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileVersion;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TextFile;
import dev.duroc.sqllexer.Identifiers;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses how a table's files are read, and builds the {@link Table}. */
record TableFactory(
    DataDirectory directory, @Nullable TableDefinition definition, ReadOptions options) {
  private static final int MAX_LAYOUTS = 200;

  Table describe(TableFiles files) {
    Partitioning partitioning = files.partitioning();
    return partitioning == null
        ? unpartitioned(files)
        : new PartitionedTableFactory(this, files, partitioning).describe();
  }

  /** Describes files as if they were the table's only ones, whatever folders they are in. */
  Table unpartitioned(TableFiles files) {
    List<FileGroup> groups = groups(files);
    if (groups.size() == 1
        && (definition == null
            || groups.get(0).table().columns().size() == definition.columns().size())) {
      return groups.get(0).table();
    }
    List<Table.Column> columns =
        definition == null ? FileGroup.mergeColumns(groups) : definition.columns();
    for (Table.Column column : columns) {
      if (groups.stream()
          .allMatch(
              group ->
                  Identifiers.matching(column.name(), group.table().columns(), Table.Column::name)
                      .isEmpty())) {
        throw CatalogErrors.inNoHeader(files.path(), column);
      }
    }
    Map<String, Map<URI, FileVersion>> versions = new HashMap<>();
    files.files().forEach(file -> versions.put(file.name(), directory.versions(file.name())));
    Dataset dataset =
        new FileDataset(
            List.of(),
            groups.stream().anyMatch(group -> group.table().format().sniffResult().provisional()),
            files.bytes(),
            (filter, reference) ->
                Lists.transform(
                    groups,
                    group ->
                        new Dataset.Fragment(
                            group.table().format(),
                            Lists.transform(columns, group::bind),
                            Lists.transform(
                                group.files(),
                                file ->
                                    new Dataset.Part(
                                        directory
                                            .locate(file.name(), reference)
                                            .withPlannedVersions(
                                                requireNonNull(versions.get(file.name()))),
                                        List.of())))));
    return Table.of(files, definition, dataset, columns, FileSample.NONE);
  }

  /** Divides files by their headers. A declared column that a header lacks is not in its group. */
  List<FileGroup> groups(TableFiles files) {
    Optional<BinaryFormat> binary = binaryFormat(files);
    if (binary.isPresent()) {
      return List.of(
          new FileGroup(
              new BinaryTableFactory(directory, binary.get(), /* logicalTypes= */ true)
                  .describe(files, definition),
              files.files()));
    } else if (definition != null
        && !files.files().isEmpty()
        && files.files().stream()
            .allMatch(file -> ManagedTableFactory.isPartOfPartition(file.name()))) {
      return List.of(
          new FileGroup(ManagedTableFactory.describe(definition, files.path()), files.files()));
    }
    List<TextFile> texts = texts(files);
    boolean delimited = options.has(ReadOption.DELIMITER) || texts.isEmpty();
    if (files.extension().contains("json")
        || (!delimited
            && texts.get(0).looksLikeJson()
            && (definition == null || definition.columns().size() > 1))) {
      return List.of(
          new FileGroup(
              JsonTableFactory.describe(files, texts, definition, options), files.files()));
    }
    Optional<Table> stored =
        definition == null && files.extension().isEmpty()
            ? PigSchemaTableFactory.describe(directory, files, texts, options)
            : Optional.empty();
    return stored
        .map(table -> List.of(new FileGroup(table, files.files())))
        .orElseGet(() -> csvGroups(files, texts));
  }

  /** The format of files that carry their own schema. No file may be of another than the first. */
  Optional<BinaryFormat> binaryFormat(TableFiles files) {
    List<DataDirectory.Entry> all =
        files.nonEmptyFiles().isEmpty() ? files.files() : files.nonEmptyFiles();
    Optional<BinaryFormat> format =
        definition != null && definition.storage().format() != null
            ? Optional.of(definition.storage().format())
            : all.stream()
                .findFirst()
                .flatMap(first -> FileSignatures.formatOf(directory, first.name()));
    for (DataDirectory.Entry file : Iterables.skip(all, 1)) {
      String extension = FileNames.extension(file.name());
      if (!extension.isEmpty() && !BinaryFormat.named(extension).equals(format)) {
        throw CatalogErrors.differentFormats(all.get(0).name(), file.name());
      }
    }
    return format;
  }

  private List<FileGroup> csvGroups(TableFiles files, List<TextFile> texts) {
    List<FileGroup> groups = new ArrayList<>();
    List<TextFile> remaining = texts;
    do {
      if (groups.size() == MAX_LAYOUTS) {
        throw CatalogErrors.tooManyLayouts(files.path(), MAX_LAYOUTS);
      }
      CsvTableFactory factory = new CsvTableFactory(files, remaining, definition, options);
      Table table = factory.describe();
      Set<String> own = Sets.difference(namesOf(remaining), namesOf(factory.otherHeaders()));
      groups.add(
          new FileGroup(
              table, files.files().stream().filter(file -> own.contains(file.name())).toList()));
      remaining = factory.otherHeaders();
    } while (!remaining.isEmpty());
    return groups;
  }

  private static Set<String> namesOf(List<TextFile> texts) {
    return texts.stream().map(TextFile::name).collect(toSet());
  }

  /**
   * Detects the encoding of each file, reading as far into it as the table's rows will be sampled.
   */
  private List<TextFile> texts(TableFiles files) {
    ReadOptions decoding =
        files.isHandEdited() ? options : options.orElse(ReadOption.ENCODING, "UTF-8");
    List<TextFile> texts = new ArrayList<>();
    long extent = SnifferState.sampleSize(options);
    for (DataDirectory.Entry file : files.nonEmptyFiles()) {
      texts.add(
          TextFile.of(
              file.name(), () -> directory.open(file.name()), decoding, Math.max(1, extent)));
      extent -= file.size();
    }
    return texts;
  }
}
