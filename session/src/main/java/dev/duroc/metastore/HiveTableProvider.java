package dev.duroc.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.primitives.Longs;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.FileDataset;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableProvider;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.jspecify.annotations.Nullable;

/** Reads a table of a metastore. Each scan asks the metastore for the partitions that it wants. */
public final class HiveTableProvider implements TableProvider {
  /**
   * What a table is taken to hold if Hive has not measured it. It is then not broadcast in a join.
   */
  private static final long UNKNOWN_BYTES = 1L << 30;

  private final HiveTable hive;
  private final Storage storage;
  private final List<Table.Column> columns = new ArrayList<>();

  /** How many of the columns are in the files. */
  private final int stored;

  public HiveTableProvider(HiveTable hive) {
    hive.requireReadable();
    this.hive = hive;
    this.storage = hive.catalog().storage();
    this.stored = hive.fields().size() - hive.partitionKeys().size();
    boolean onlyText = hive.format().serDe() instanceof OpenCsvSerDe;
    for (FieldSchema field : hive.fields()) {
      ColumnType type =
          HiveTypes.columnType(onlyText && columns.size() < stored ? "string" : field.getType());
      columns.add(new Table.Column(field.getName(), type, true, columns.size(), Span.NOWHERE));
    }
    if (stored == 0) {
      throw Diagnostic.unsupported("`" + hive.name() + "`, whose columns are not in the metastore,")
          .toException();
    }
  }

  @Override
  public Table table() {
    Long measured = Longs.tryParse(hive.record().getParameters().getOrDefault("totalSize", ""));
    return new Table(
        hive.record().getTableName(),
        hive.location().withScheme(),
        /* glob= */ false,
        new FileDataset(
            IntStream.range(stored, columns.size()).boxed().toList(),
            /* provisional= */ false,
            measured == null || measured <= 0 ? UNKNOWN_BYTES : measured,
            this::fragments),
        List.copyOf(columns),
        Table.Keys.NONE,
        FileSample.NONE);
  }

  @Override
  public FileScan scan(RelOptCluster cluster, Span span) {
    storage.accessControl().grantReading(hive.location(), /* contents= */ false);
    return table().scan(cluster, hive.catalog().locate(hive.location(), span));
  }

  private List<Dataset.Fragment> fragments(Dataset.PartitionFilter filter, Span reference) {
    List<String> wanted =
        hive.partitionKeys().isEmpty()
            ? List.of()
            : hive.partitionNames().stream()
                .filter(name -> filter.accepts(valuesOf(name)))
                .toList();
    ListMultimap<HiveStorageFormat, Dataset.Part> parts =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    hive.folders(wanted)
        .forEach(
            (name, folder) -> {
              storage.accessControl().grantReading(folder.path(), /* contents= */ true);
              // To Hive, a folder that is missing has no rows.
              if (storage.find(folder.path()).isPresent()) {
                parts.put(
                    folder.format(),
                    new Dataset.Part(
                        hive.catalog().locate(folder.path(), reference), valuesOf(name)));
              }
            });
    return parts.keySet().stream().map(format -> fragment(format, parts.get(format))).toList();
  }

  private Dataset.Fragment fragment(HiveStorageFormat format, List<Dataset.Part> parts) {
    TextSerDe serDe = format.serDe();
    List<Table.Column> inFiles = columns.subList(0, stored);
    return new Dataset.Fragment(
        serDe == null
            ? new FileFormat.Binary(
                requireNonNull(format.binary()),
                /* logicalTypes= */ true,
                inFiles.stream().map(Table.Column::name).toList(),
                SniffResult.NONE)
            : new FileFormat.SerDe(
                serDe.getClass().getSimpleName(), serDe, serDe.nullText(), format.headerLines()),
        columns.stream()
            .map(
                column ->
                    column.position() >= stored
                        ? new FileScan.Column(
                            FileScan.Column.PARTITION_KEY, column.type(), Span.NOWHERE)
                        : new FileScan.Column(
                            column.position(),
                            serDe == null
                                ? column.type()
                                : new SerDeFieldParser(serDe, column.type()),
                            Span.NOWHERE))
            .toList(),
        parts);
  }

  /** As in Hive, a value that does not fit its key is NULL. */
  private List<@Nullable Object> valuesOf(String partition) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String text :
        partition.isEmpty() ? List.<@Nullable String>of() : HiveTable.valuesOf(partition)) {
      values.add(
          text == null
              ? null
              : HiveScalars.parse(text, columns.get(stored + values.size()).type().dataType()));
    }
    return values;
  }
}
