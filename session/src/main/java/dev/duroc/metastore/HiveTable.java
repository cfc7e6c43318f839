package dev.duroc.metastore;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.PartitionName;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.format.columnar.BlockCodec;
import dev.duroc.storage.fs.FilePath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** A metastore's record of a table, and the changes that Duroc makes to it. */
public record HiveTable(MetastoreCatalog catalog, Table record) {
  /** The folder that Duroc's own CREATE made for a table. */
  private static final String OWN_FOLDER = "duroc.own.folder";

  private static final String PURGE = "external.table.purge";

  /** Hive answers some queries from statistics alone, for as long as they are marked accurate. */
  private static final ImmutableList<String> STATISTICS =
      ImmutableList.of(
          "COLUMN_STATS_ACCURATE",
          "numRows",
          "rawDataSize",
          "spark.sql.statistics.numRows",
          "spark.sql.statistics.totalSize");

  /** A partition or, if the table has no keys, the table itself. */
  public record Folder(FilePath path, HiveStorageFormat format) {}

  public String name() {
    return record.getDbName() + "." + record.getTableName();
  }

  public List<String> partitionKeys() {
    return Lists.transform(record.getPartitionKeys(), FieldSchema::getName);
  }

  public FilePath location() {
    return catalog.pathOf(record.getSd().getLocation());
  }

  public HiveStorageFormat format() {
    return HiveStorageFormat.of(record, record.getSd());
  }

  /** The names of the partitions, such as {@code year=2024/month=1}. */
  public List<String> partitionNames() {
    return catalog.client().partitionNames(record);
  }

  public static List<@Nullable String> valuesOf(String partition) {
    return Splitter.on('/')
        .splitToStream(partition)
        .<@Nullable String>map(level -> PartitionName.parse(level).orElseThrow().value())
        .toList();
  }

  public String nameOf(List<? extends @Nullable String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(
            level -> new PartitionName(partitionKeys().get(level), values.get(level)).toString())
        .collect(joining("/"));
  }

  /** Where those of some partitions are that exist, by name. */
  public Map<String, Folder> folders(List<String> partitions) {
    if (partitionKeys().isEmpty()) {
      return Map.of("", new Folder(location(), format()));
    }
    Map<String, Folder> folders = new LinkedHashMap<>();
    for (Partition partition : catalog.client().partitions(record, partitions)) {
      folders.put(
          nameOf(partition.getValues()),
          new Folder(
              catalog.pathOf(partition.getSd().getLocation()),
              HiveStorageFormat.of(record, partition.getSd())));
    }
    return folders;
  }

  /** Where a new partition goes. */
  public Folder newFolder(String partition) {
    return new Folder(location().descendant(Splitter.on('/').splitToList(partition)), format());
  }

  /** Registers partitions, each in the table's format. */
  public void addPartitions(Map<String, FilePath> folders) {
    List<Partition> partitions = new ArrayList<>();
    folders.forEach(
        (name, folder) -> {
          Partition partition = new Partition();
          partition.setDbName(record.getDbName());
          partition.setTableName(record.getTableName());
          partition.setValues(
              valuesOf(name).stream()
                  .map(value -> requireNonNullElse(value, PartitionName.DEFAULT))
                  .toList());
          partition.setParameters(new HashMap<>());
          partition.setSd(record.getSd().deepCopy());
          partition.getSd().setLocation(folder.withScheme());
          partitions.add(partition);
        });
    if (!partitions.isEmpty()) {
      catalog.client().change(server -> server.add_partitions(partitions));
    }
  }

  /**
   * Removes the statistics of some partitions, or of the table, whose files are about to change.
   */
  public void forgetStatistics(List<String> partitions) {
    if (partitionKeys().isEmpty()) {
      Table changed = record.deepCopy();
      if (changed.getParameters().keySet().removeAll(STATISTICS)) {
        catalog
            .client()
            .change(
                server -> server.alter_table(record.getDbName(), record.getTableName(), changed));
      }
      return;
    }
    for (Partition partition : catalog.client().partitions(record, partitions)) {
      if (partition.getParameters().keySet().removeAll(STATISTICS)) {
        catalog
            .client()
            .change(
                server ->
                    server.alter_partition(record.getDbName(), record.getTableName(), partition));
      }
    }
  }

  /** Records that the folder of a new table is to be deleted with it. */
  HiveTable claimFolder() {
    Table changed = record.deepCopy();
    changed.putToParameters(PURGE, "TRUE");
    changed.putToParameters(OWN_FOLDER, record.getSd().getLocation());
    catalog
        .client()
        .change(server -> server.alter_table(record.getDbName(), record.getTableName(), changed));
    return new HiveTable(catalog, changed);
  }

  /** Drops the table. That deletes its files only if Duroc's own CREATE made their folder. */
  public void drop() {
    boolean hasOwnFiles = record.getTableType().equals("MANAGED_TABLE") || isSet(PURGE);
    if (hasOwnFiles
        && !record.getSd().getLocation().equals(record.getParameters().get(OWN_FOLDER))) {
      throw Diagnostic.error(ErrorCode.FORBIDDEN, "`" + name() + "` cannot be dropped here")
          .because("that would delete its files, and Duroc did not create its folder")
          .fix("drop it in Hive")
          .toException();
    }
    if (hasOwnFiles && !partitionKeys().isEmpty()) {
      // The metastore would also delete the partitions that are in other people's folders.
      for (Partition partition : catalog.client().partitions(record, partitionNames())) {
        if (!catalog.pathOf(partition.getSd().getLocation()).startsWith(location())) {
          catalog
              .client()
              .change(
                  server ->
                      server.drop_partition(
                          record.getDbName(),
                          record.getTableName(),
                          partition.getValues(),
                          /* deleteData= */ false));
        }
      }
    }
    catalog
        .client()
        .change(
            server -> server.drop_table(record.getDbName(), record.getTableName(), hasOwnFiles));
  }

  /** Fails unless the table's files hold its rows, and nothing else. */
  public void requireReadable() {
    String provider = record.getParameters().getOrDefault("spark.sql.sources.provider", "hive");
    String handler =
        record
            .getParameters()
            .getOrDefault("storage_handler", record.getParameters().get("table_type"));
    if (isView()) {
      throw refusal("the Hive view", "read the tables that it reads");
    } else if (isSet("transactional")) {
      throw refusal(
          "the transactional table", "copy its rows in Hive, with CREATE EXTERNAL TABLE ... AS");
    } else if (handler != null || !provider.matches("(?i)hive|parquet|orc|avro")) {
      throw refusal(
          "the " + requireNonNullElse(handler, provider) + " table", "export its rows as Parquet");
    }
  }

  /** Fails unless Hive would read the rows that Duroc adds as they were meant. */
  public void requireWritable() {
    requireReadable();
    if (record.getSd().getNumBuckets() > 0
        || record.getParameters().containsKey("spark.sql.sources.schema.numBuckets")) {
      throw refusal("writing to the bucketed table", "write to a table with no buckets");
    } else if (record.getSd().isStoredAsSubDirectories()) {
      throw refusal(
          "writing to the skewed table", "write to a table that is not STORED AS DIRECTORIES");
    }
    for (FieldSchema column : record.getSd().getCols()) {
      if (HiveTypes.isNarrower(column.getType())) {
        throw refusal(
            "writing " + column.getType() + " to",
            "declare the keys of maps STRING, and the numbers in them SMALLINT");
      }
    }
  }

  /** Whether a column is a TINYINT, which Duroc reads as a SMALLINT. */
  public boolean isTinyInt(int position) {
    return fields().get(position).getType().equals("tinyint");
  }

  public boolean isView() {
    return record.getTableType().endsWith("_VIEW");
  }

  /** The compression within new files of Parquet, ORC or Avro. */
  public BlockCodec codec() {
    return BlockCodec.PROPERTIES.stream()
        .flatMap(key -> Stream.ofNullable(record.getParameters().get(key)))
        .findFirst()
        .map(name -> BlockCodec.named(name, Span.NOWHERE))
        .orElse(BlockCodec.SNAPPY);
  }

  public boolean isSet(String property) {
    return Boolean.parseBoolean(record.getParameters().get(property));
  }

  /** The columns of the files, and then the partition keys. */
  List<FieldSchema> fields() {
    return RelNodes.concat(record.getSd().getCols(), record.getPartitionKeys());
  }

  private DurocException refusal(String what, String fix) {
    return Diagnostic.unsupported(what + " `" + name() + "`").fix(fix).toException();
  }
}
