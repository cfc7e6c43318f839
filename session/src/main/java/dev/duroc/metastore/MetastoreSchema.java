package dev.duroc.metastore;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.TableProvider;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.ViewDefinition;
import dev.duroc.storage.fs.FilePath;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** One database of a metastore. */
public record MetastoreSchema(MetastoreCatalog catalog, String name) implements SchemaProvider {
  @Override
  public List<String> tableNames() {
    return catalog.tableNames(name).stream().sorted().toList();
  }

  @Override
  public boolean contains(String table) {
    return catalog.tableNames(name).contains(table.toLowerCase(Locale.ROOT));
  }

  @Override
  public SchemaFile declarations() {
    return SchemaFile.EMPTY;
  }

  @Override
  public Optional<ViewDefinition> view(String view) {
    return Optional.empty();
  }

  @Override
  public Optional<TableProvider> table(String table) {
    return hiveTable(table).map(HiveTableProvider::new);
  }

  public Optional<HiveTable> hiveTable(String table) {
    return catalog.client().table(name, table).map(found -> new HiveTable(catalog, found));
  }

  @Override
  public boolean ignoresQualifiersIn(ViewDefinition view) {
    return false;
  }

  @Override
  public Diagnostic explainUnknownTable(String table, Diagnostic unknown) {
    return unknown;
  }

  /**
   * Creates a table. Its folder is deleted with it only if it is not {@code external}, and the
   * metastore has chosen the place.
   */
  @CanIgnoreReturnValue
  public HiveTable create(
      TableDefinition definition, @Nullable FilePath location, boolean external) {
    Table table = new Table();
    table.setDbName(name);
    table.setTableName(definition.name());
    table.setOwner(System.getProperty("user.name"));
    // From version 3 on, Hive manages only transactional tables.
    table.setTableType("EXTERNAL_TABLE");
    table.putToParameters("EXTERNAL", "TRUE");
    definition
        .properties()
        .forEach((key, property) -> table.putToParameters(key, property.value()));
    boolean ownsFolder = location == null && !external;
    List<String> keys = definition.storage().partitionKeys();
    table.setPartitionKeys(
        keys.stream().map(key -> fieldOf(definition.column(key).orElseThrow())).toList());
    table.setSd(HiveStorageFormat.describe(definition));
    table
        .getSd()
        .setCols(
            definition.columns().stream()
                .filter(column -> !keys.contains(column.name()))
                .map(MetastoreSchema::fieldOf)
                .toList());
    if (location != null) {
      table.getSd().setLocation(location.withScheme());
    }
    HiveStorageFormat.of(table, table.getSd());
    catalog.client().change(server -> server.create_table(table));
    HiveTable created = hiveTable(definition.name()).orElseThrow();
    FilePath folder = created.location();
    if (ownsFolder
        && catalog.storage().find(folder).isPresent()
        && !catalog.storage().isEmpty(folder)) {
      catalog
          .client()
          .change(server -> server.drop_table(name, definition.name(), /* deleteData= */ false));
      throw Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "`" + folder + "` already has files")
          .fix("write CREATE EXTERNAL TABLE to read them, or choose another name")
          .toException();
    }
    return ownsFolder ? created.claimFolder() : created;
  }

  /** Drops this database, which must have no tables. Its folder stays. */
  public void drop() {
    catalog
        .client()
        .change(
            server -> server.drop_database(name, /* deleteData= */ false, /* cascade= */ false));
  }

  private static FieldSchema fieldOf(dev.duroc.catalog.Table.Column column) {
    try {
      return new FieldSchema(column.name(), HiveTypes.nameOf(column.type()), null);
    } catch (DurocException e) {
      throw e.withNote("it is the type of `" + column.name() + "`").orAt(column.span());
    }
  }
}
