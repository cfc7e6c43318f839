package dev.duroc.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Partitioning.Partition;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.value.SqlTimeZone;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link Table} for partitions. Its columns are declared, or inferred from a sample of
 * the partitions. Each scan then sniffs the files of only those that it reads.
 */
final class PartitionedTableFactory {
  private final DataDirectory directory;
  private final @Nullable TableDefinition definition;
  private final TableFiles sample;
  private final Partitioning partitioning;

  /** Describes the files, which do not hold the keys. */
  private final TableFactory contents;

  private final List<Table.Column> columns = new ArrayList<>();

  /** The column of each key, or -1 for one that a declaration leaves out. */
  private final List<Integer> keyColumns;

  private FileFormat.@Nullable Binary binary;
  private boolean provisional;

  PartitionedTableFactory(TableFactory whole, TableFiles sample, Partitioning partitioning) {
    this.directory = whole.directory();
    this.definition = whole.definition();
    this.sample = sample;
    this.partitioning = partitioning;
    this.contents =
        new TableFactory(
            directory,
            definition == null ? null : definition.withOnly(column -> !isKey(column)),
            whole.options());
    if (definition == null) {
      infer();
    } else {
      columns.addAll(definition.columns());
    }
    this.keyColumns =
        partitioning.keys().stream()
            .map(key -> Iterables.indexOf(columns, column -> column.name().equalsIgnoreCase(key)))
            .toList();
  }

  Table describe() {
    long bytes = sample.bytes() * partitioning.count() / Math.max(1, partitioning.sample().size());
    List<Integer> partitionColumns = keyColumns.stream().filter(column -> column >= 0).toList();
    return Table.of(
        sample,
        definition,
        new FileDataset(partitionColumns, provisional, bytes, this::fragments),
        columns,
        FileSample.NONE);
  }

  private void infer() {
    Table files = describeReadable();
    provisional = !partitioning.complete() || files.format().sniffResult().provisional();
    binary =
        files.format() instanceof FileFormat.Binary format
            ? format.withProvisional(provisional)
            : null;
    files.columns().stream().filter(column -> !isKey(column)).forEach(columns::add);
    Streams.forEachPair(
        partitioning.keys().stream(),
        partitioning.values().stream(),
        (key, values) ->
            columns.add(
                new Table.Column(
                    key,
                    ColumnType.of(typeOf(values)),
                    true,
                    FileScan.Column.PARTITION_KEY,
                    Span.NOWHERE)));
  }

  /** A partition that cannot be read must fail only the queries that read it. */
  private Table describeReadable() {
    try {
      return contents.unpartitioned(sample);
    } catch (DurocException failure) {
      Cancellation.check();
      List<DataDirectory.Entry> readable =
          sample.files().stream().filter(this::isReadable).toList();
      if (readable.isEmpty() || readable.size() == sample.files().size()) {
        throw failure;
      }
      return contents.unpartitioned(sample.with(readable));
    }
  }

  private boolean isReadable(DataDirectory.Entry file) {
    try {
      return !contents.groups(sample.with(List.of(file))).isEmpty();
    } catch (DurocException unreadable) {
      return false;
    }
  }

  /** The type of a key's values, if each reads back as it is written. So {@code 01} stays text. */
  private static SqlTypeName typeOf(Set<String> values) {
    SqlTypeName type =
        values.stream()
            .map(PartitionedTableFactory::typeOf)
            .reduce(SqlTypeName.NULL, TypeInference::widen);
    return type == SqlTypeName.NULL ? SqlTypeName.VARCHAR : type;
  }

  private static SqlTypeName typeOf(String value) {
    SqlTypeName type = TypeInference.of(value);
    Object parsed =
        TypeInference.isTypedValue(type) ? SqlTypes.of(type).parse(value, SqlTimeZone.UTC) : null;
    return parsed != null && SqlTypes.of(type).format(parsed, SqlTimeZone.UTC).equals(value)
        ? type
        : SqlTypeName.VARCHAR;
  }

  private List<Dataset.Fragment> fragments(Dataset.PartitionFilter filter, Span reference) {
    Map<DataDirectory.Entry, List<@Nullable Object>> values = new LinkedHashMap<>();
    for (Partition partition :
        partitioning.list(directory, leading -> filter.accepts(parse(leading)))) {
      List<@Nullable Object> parsed = parse(partition.values());
      partition.files().forEach(file -> values.put(file, parsed));
    }
    TableFiles selected = sample.with(List.copyOf(values.keySet()));
    if (selected.nonEmptyFiles().isEmpty()) {
      return List.of();
    }
    boolean sniffs = binary == null && contents.binaryFormat(selected).isEmpty();
    // A scan checks that each file is still the one that was sniffed.
    Map<DataDirectory.Entry, Dataset.Part> parts =
        Maps.toMap(
            values.keySet(),
            file ->
                new Dataset.Part(
                    directory
                        .locate(file.name(), reference)
                        .withPlannedVersions(sniffs ? directory.versions(file.name()) : Map.of()),
                    requireNonNull(values.get(file))));
    if (binary != null) {
      return List.of(
          new Dataset.Fragment(
              binary,
              bind(column -> new FileScan.Column(column.position(), column.type(), column.span())),
              List.copyOf(parts.values())));
    }
    return groups(selected).stream()
        .map(
            group ->
                new Dataset.Fragment(
                    group.table().format(),
                    bind(group::bind),
                    Lists.transform(group.files(), file -> requireNonNull(parts.get(file)))))
        .toList();
  }

  /** Files that Duroc wrote have a layout of their own, beside any that were there before. */
  private List<FileGroup> groups(TableFiles selected) {
    List<FileGroup> groups =
        selected.files().stream()
            .collect(
                Collectors.partitioningBy(
                    file -> ManagedTableFactory.isPartOfPartition(file.name())))
            .values()
            .stream()
            .map(selected::with)
            .filter(files -> !files.nonEmptyFiles().isEmpty())
            .flatMap(files -> contents.groups(files).stream())
            .toList();
    for (FileGroup group : definition == null ? groups : List.<FileGroup>of()) {
      group
          .surprise(columns)
          .filter(column -> !isKey(column))
          .ifPresent(
              column -> {
                throw CatalogErrors.notInSample(
                    "column `" + column.name() + "` of `" + group.files().get(0).name() + "`");
              });
    }
    return groups;
  }

  private List<FileScan.Column> bind(Function<Table.Column, FileScan.Column> inFiles) {
    return columns.stream()
        .map(
            column ->
                isKey(column)
                    ? new FileScan.Column(
                        FileScan.Column.PARTITION_KEY, column.type(), column.span())
                    : inFiles.apply(column))
        .toList();
  }

  private boolean isKey(Table.Column column) {
    return partitioning.keys().stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  /** Converts the values of the first keys, and leaves out those of keys that are no column. */
  private List<@Nullable Object> parse(List<@Nullable String> written) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int level = 0; level < written.size(); level++) {
      if (keyColumns.get(level) >= 0) {
        values.add(parse(columns.get(keyColumns.get(level)), written.get(level)));
      }
    }
    return values;
  }

  private @Nullable Object parse(Table.Column key, @Nullable String value) {
    ColumnType type = key.type();
    if (value == null && key.nullable()) {
      return null;
    } else if (definition == null
        && provisional
        && value != null
        && TypeInference.widen(type.name(), typeOf(value)) != type.name()) {
      throw CatalogErrors.notInSample(
          "the partition `" + new PartitionName(key.name(), value) + "`");
    }
    Object parsed = value == null ? null : type.parseStored(value);
    Object fitted =
        parsed == null || type.scalar() == null
            ? parsed
            : type.entry().fit(parsed, type.precision(), type.scale());
    if (fitted == null) {
      throw CatalogErrors.badPartition(sample.path(), new PartitionName(key.name(), value), key);
    }
    return fitted;
  }
}
