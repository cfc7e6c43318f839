package dev.duroc.database.hive;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.PartitionName;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.metastore.HiveTable;
import dev.duroc.metastore.MetastoreCatalog;
import dev.duroc.metastore.MetastoreSchema;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.statement.DerivedColumns;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates and drops a metastore's databases, tables and partitions. Each method returns a count of
 * rows.
 */
record HiveDdlExecutor(MetastoreCatalog catalog, StatementContext context) {
  long createDatabase(SqlStatement.CreateSchema create) {
    String name = create.name().unquoted();
    if (catalog.schema(name).isEmpty() && !QualifiedNames.isReserved(name)) {
      catalog.createDatabase(name);
    } else if (!create.ifNotExists()) {
      throw Diagnostic.error(ErrorCode.DUPLICATE_SCHEMA, "the schema `" + name + "` already exists")
          .at(create.name().span())
          .fix("write `IF NOT EXISTS` to keep it")
          .toException();
    }
    return 0;
  }

  long dropDatabase(SqlStatement.DropSchema drop) {
    MetastoreSchema schema =
        (MetastoreSchema) catalog.schema(only(drop.names()).unquoted()).orElseThrow();
    if (!schema.tableNames().isEmpty()) {
      throw Diagnostic.error(
              ErrorCode.HAS_DEPENDENTS, "the schema `" + schema.name() + "` cannot be dropped")
          .because("it has `" + schema.tableNames().get(0) + "`")
          .fix("drop its tables first; CASCADE does not reach into the metastore")
          .toException();
    }
    schema.drop();
    return 0;
  }

  long dropTable(SqlStatement.Drop drop) {
    RelationName name = RelationName.of(only(drop.names()));
    HiveTable table =
        ((MetastoreSchema) context.namespace().require(name)).hiveTable(name.name()).orElseThrow();
    if (drop.view() || drop.temporary() || table.isView()) {
      throw WriteErrors.inMetastore(table.name());
    }
    table.drop();
    return 0;
  }

  long createTable(MetastoreSchema schema, SqlStatement.Create create) {
    SqlStatement.Header header = create.header();
    if (header.ifExists() == SqlStatement.IfExists.REPLACE) {
      throw Diagnostic.unsupported("OR REPLACE in the metastore")
          .fix("drop the table first")
          .toException();
    } else if (schema.contains(header.name().unquoted())) {
      if (header.ifExists() == SqlStatement.IfExists.KEEP) {
        return 0;
      }
      throw WriteErrors.exists("table", header);
    } else if (create instanceof SqlStatement.CreateTable plain) {
      create(schema, header, plain.table());
      return 0;
    } else if (create instanceof SqlStatement.CreateTableAs derived) {
      return createAs(schema, derived);
    }
    throw Diagnostic.unsupported("this form of CREATE in the metastore")
        .fix(
            "make it TEMP, or create it in the data directory, as `public."
                + header.name().text()
                + "`")
        .toException();
  }

  long addPartition(HiveTable table, SqlStatement.AddPartition add) {
    String name =
        new HiveInsertExecutor(table, context).partitionNamed(add.keys(), add.table().span());
    SqlToken location = add.location();
    if (table.folders(List.of(name)).isEmpty()) {
      table.addPartitions(
          Map.of(
              name, location == null ? table.newFolder(name).path() : pathOf(location.unquoted())));
    } else if (!add.ifNotExists()) {
      throw Diagnostic.error(
              ErrorCode.DUPLICATE_RELATION,
              "`" + table.name() + "` already has the partition `" + name + "`")
          .fix("write `ADD IF NOT EXISTS` to keep it")
          .toException();
    }
    return 0;
  }

  /** Registers the folders that are named as partitions. */
  long repair(HiveTable table) {
    table.requireReadable();
    Storage storage = context.stores().disk();
    Map<List<@Nullable String>, FilePath> folders = Map.of(List.of(), table.location());
    for (String key : table.partitionKeys()) {
      Map<List<@Nullable String>, FilePath> deeper = new LinkedHashMap<>();
      folders.forEach(
          (leading, folder) -> {
            for (FileEntry child : storage.children(folder)) {
              PartitionName.parse(child.path().name())
                  .filter(name -> child.isDirectory() && name.key().equalsIgnoreCase(key))
                  .ifPresent(
                      name ->
                          deeper.put(
                              Stream.concat(
                                      leading.stream(), Stream.of(name).map(PartitionName::value))
                                  .toList(),
                              child.path()));
            }
          });
      folders = deeper;
    }
    if (!table.partitionKeys().isEmpty()) {
      Map<String, FilePath> found = new LinkedHashMap<>();
      folders.forEach((values, folder) -> found.put(table.nameOf(values), folder));
      table.partitionNames().forEach(found::remove);
      table.addPartitions(found);
    }
    return 0;
  }

  private long createAs(MetastoreSchema schema, SqlStatement.CreateTableAs create) {
    PlannedQuery query = context.sql().prepare(create.query()).requireBound();
    HiveTable table;
    try {
      table =
          create(
              schema,
              create.header(),
              SqlParser.table(DerivedColumns.bodyWithScales(create, query)));
    } catch (DurocException e) {
      // The user wrote the statement, and not that text.
      throw e.diagnostic().at(context.text()).toException();
    }
    try {
      List<String> names =
          query.columnNamesFor(
              Lists.transform(create.columns(), SqlToken::unquoted), create.header().name());
      return new HiveInsertExecutor(table, context).fill(query.plan(), names);
    } catch (DurocException e) {
      Cancellation.runDeferring(table::drop);
      throw e;
    }
  }

  @CanIgnoreReturnValue
  private HiveTable create(MetastoreSchema schema, SqlStatement.Header header, TableSyntax syntax) {
    TableDefinition definition = TableDefinition.of(header.name(), syntax);
    definition.requireSupportedClauses();
    for (TableSyntax.Element element : syntax.elements()) {
      if (!(element instanceof TableSyntax.Column column)
          || column.collation() != null
          || !definition.serials().isEmpty()) {
        throw refusal("a constraint, a default or a collation", element.clause().span());
      }
    }
    for (TableSyntax.Option option : syntax.options()) {
      boolean onlyDurocs =
          option.kind() == TableSyntax.Option.Kind.WITH
              || (option.kind() == TableSyntax.Option.Kind.PROPERTY
                  && option.key().value().matches("(?i)transactional.*|external.*|duroc.*"))
              || option.kind() == TableSyntax.Option.Kind.COLLATION;
      if (onlyDurocs) {
        throw refusal("this option", option.key().span());
      }
    }
    definition
        .properties()
        .forEach(
            (key, property) -> {
              if (ReadOption.named(key, property.keySpan()).isPresent()
                  && !key.matches(
                      "skip\\.header\\.line\\.count|serialization\\.(null\\.format|encoding)")) {
                throw refusal("this option", property.keySpan());
              }
            });
    for (SqlTokenStream tokens = new SqlTokenStream(syntax.span()); !tokens.atEnd(); ) {
      // Duroc's own tables have no use for these clauses, so the syntax tree lacks them.
      SqlToken word = tokens.next();
      if (word.is("CLUSTERED", "ITEMS", "KEYS") && tokens.peek().is("BY", "TERMINATED")) {
        throw refusal("this clause", word.span());
      }
    }
    String location = definition.location();
    return schema.create(definition, location == null ? null : pathOf(location), header.external());
  }

  private FilePath pathOf(String location) {
    return context.stores().disk().resolve(context.host().directory(/* local= */ false), location);
  }

  private static DurocException refusal(String what, Span span) {
    return Diagnostic.unsupported(what + " in a table of the metastore")
        .at(span)
        .fix("leave it out, or create the table in Hive")
        .toException();
  }

  private static <T> T only(List<T> names) {
    if (names.size() > 1) {
      throw Diagnostic.unsupported("dropping several things of the metastore at once")
          .fix("write a DROP for each")
          .toException();
    }
    return names.get(0);
  }
}
