package dev.duroc.metastore;

import dev.duroc.algebra.FileLocation;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Database;
import org.jspecify.annotations.Nullable;

/** A data directory's schemas, and beside them the databases of a metastore. Not thread-safe. */
public final class MetastoreCatalog implements Catalog, AutoCloseable {
  private final Supplier<Catalog> directory;
  private final MetastoreClient client;
  private final Storage storage;
  private final FilePath data;

  /** The names in each database, and under the empty name those of the databases. */
  private @Nullable Map<String, List<String>> cachedNames;

  public MetastoreCatalog(
      MetastoreAddress address, Supplier<Catalog> directory, Storage storage, FilePath data) {
    this.client = new MetastoreClient(address);
    this.directory = directory;
    this.storage = storage;
    this.data = data;
  }

  @Override
  public List<String> schemaNames() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(databases());
    names.addAll(directory.get().schemaNames());
    return List.copyOf(names);
  }

  @Override
  public Optional<SchemaProvider> schema(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.equals(METASTORE_SCHEMA)) {
      return Optional.of(new MetastoreSchema(this, lower));
    }
    Optional<SchemaProvider> folder = directory.get().schema(name).map(SchemaProvider.class::cast);
    if (QualifiedNames.isReserved(name) || !databases().contains(lower)) {
      return folder;
    } else if (folder.filter(schema -> !schema.tableNames().isEmpty()).isPresent()) {
      throw Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + name + "` could be two schemas")
          .because("it is a folder of the data directory, and a database of the metastore")
          .fix("rename the folder, or use another data directory")
          .toException();
    }
    return Optional.of(new MetastoreSchema(this, lower));
  }

  @Override
  public SchemaProvider defaultSchema() {
    return directory.get().defaultSchema();
  }

  @Override
  public <T> T withCachedListing(Supplier<T> work) {
    if (cachedNames != null) {
      return work.get();
    }
    cachedNames = new HashMap<>();
    try {
      return directory.get().withCachedListing(work);
    } finally {
      cachedNames = null;
    }
  }

  public void createDatabase(String name) {
    Database database = new Database();
    database.setName(name);
    database.setOwnerName(System.getProperty("user.name"));
    client.change(server -> server.create_database(database));
  }

  @Override
  public void close() {
    client.close();
  }

  MetastoreClient client() {
    return client;
  }

  Storage storage() {
    return storage;
  }

  /** The path of a location that the metastore gives. */
  FilePath pathOf(String location) {
    return data.resolve(location);
  }

  FileLocation locate(FilePath folder, Span span) {
    return FileLocation.ofTable(data.toUri(), folder.withScheme(), span);
  }

  List<String> tableNames(String database) {
    return names(database, server -> server.get_all_tables(database));
  }

  private List<String> databases() {
    return names(
        "",
        server ->
            server.get_all_databases().stream()
                .filter(name -> name.equals(METASTORE_SCHEMA) || !QualifiedNames.isReserved(name))
                .toList());
  }

  private List<String> names(String key, MetastoreClient.Call<List<String>> call) {
    return cachedNames == null
        ? client.read(call)
        : cachedNames.computeIfAbsent(key, unused -> client.read(call));
  }
}
