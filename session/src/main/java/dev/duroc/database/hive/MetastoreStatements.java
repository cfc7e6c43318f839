package dev.duroc.database.hive;

import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.database.dml.DmlResult;
import dev.duroc.database.dml.DmlScope;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.metastore.HiveTable;
import dev.duroc.metastore.MetastoreCatalog;
import dev.duroc.metastore.MetastoreSchema;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.storage.AccessControl;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.calcite.rel.RelNode;

/**
 * Executes the statements whose table or schema is a metastore's. No transaction can undo those, so
 * they are refused in one.
 */
public record MetastoreStatements(
    MetastoreCatalog catalog, StatementContext context, boolean inTransaction) {
  /** Returns empty if the statement is about something else. */
  public Optional<DmlResult> run(ParsedStatement parsed) {
    SqlStatement statement = parsed.statement();
    if (statement instanceof SqlStatement.CreateSchema create) {
      return isMetastores(context.namespace().currentSchema())
              || isMetastores(catalog.schema(create.name().unquoted()))
          ? change(() -> ddl().createDatabase(create))
          : Optional.empty();
    } else if (statement instanceof SqlStatement.DropSchema drop) {
      return drop.names().stream().anyMatch(name -> isMetastores(catalog.schema(name.unquoted())))
          ? change(() -> ddl().dropDatabase(drop))
          : Optional.empty();
    } else if (statement instanceof SqlStatement.Drop drop) {
      return drop.names().stream().anyMatch(name -> existsInMetastore(RelationName.of(name)))
          ? change(() -> ddl().dropTable(drop))
          : Optional.empty();
    } else if (statement instanceof SqlStatement.Create create) {
      return !create.header().temporary()
              && context.namespace().schemaForNew(RelationName.of(create.header().table()))
                  instanceof MetastoreSchema schema
          ? change(() -> ddl().createTable(schema, create))
          : Optional.empty();
    }
    return statement
        .target()
        .flatMap(name -> table(RelationName.of(name)))
        .flatMap(table -> change(() -> write(table, parsed)));
  }

  /** Executes a STORE with HCatStorer, unless its table is no metastore's. */
  public Optional<DmlResult> store(RelationName name, RelNode plan, Map<String, String> partition) {
    return table(name)
        .flatMap(
            table ->
                change(
                    () ->
                        new HiveInsertExecutor(table, context)
                            .insertByName(plan, partition, name.span())));
  }

  private long write(HiveTable table, ParsedStatement parsed) {
    SqlStatement statement = parsed.statement();
    if (statement instanceof SqlStatement.InsertValues insert && insert.onConflict() == null) {
      return new HiveInsertExecutor(table, context).run(insert);
    } else if (statement instanceof SqlStatement.InsertQuery insert
        && insert.onConflict() == null) {
      return new HiveInsertExecutor(table, context)
          .run(insert, new DmlScope(parsed, insert.clauses(), context));
    } else if (statement instanceof SqlStatement.AddPartition add) {
      return ddl().addPartition(table, add);
    } else if (statement instanceof SqlStatement.RepairTable) {
      return ddl().repair(table);
    }
    throw WriteErrors.inMetastore(table.name());
  }

  private Optional<DmlResult> change(LongSupplier statement) {
    AccessControl access = context.stores().disk().accessControl();
    access.checkWritable();
    access.checkCanChangeMetastore();
    if (inTransaction) {
      throw Diagnostic.error(
              ErrorCode.ACTIVE_TRANSACTION, "the metastore cannot be changed in a transaction")
          .because("nothing could roll that back")
          .fix("run this outside BEGIN and COMMIT, with auto-commit on")
          .toException();
    }
    return Optional.of(DmlResult.of(statement.getAsLong()));
  }

  private Optional<HiveTable> table(RelationName name) {
    return existsInMetastore(name)
            && context.namespace().require(name) instanceof MetastoreSchema schema
        ? schema.hiveTable(name.name())
        : Optional.empty();
  }

  private boolean existsInMetastore(RelationName name) {
    return (name.schema() == null || catalog.schema(name.schema()).isPresent())
        && isMetastores(context.namespace().find(name));
  }

  private static boolean isMetastores(Optional<SchemaProvider> schema) {
    return schema.filter(MetastoreSchema.class::isInstance).isPresent();
  }

  private HiveDdlExecutor ddl() {
    return new HiveDdlExecutor(catalog, context);
  }
}
