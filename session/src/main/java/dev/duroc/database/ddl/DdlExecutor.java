package dev.duroc.database.ddl;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Dataset;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.TableProvider;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.dml.PartitionedInsert;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Executes one statement that creates, alters or drops something. */
public record DdlExecutor(Transaction transaction, StatementContext context) {
  /** Executes the statement, and returns the number of rows written to a new table. */
  public long run(SqlStatement.Ddl ddl) {
    try {
      if (ddl instanceof SqlStatement.CreateView create) {
        new CreateViewExecutor(create, context).run();
      } else if (ddl instanceof SqlStatement.Create create) {
        return new CreateTableExecutor(transaction, create.header(), context).run(create);
      } else if (ddl instanceof SqlStatement.AlterTable alter) {
        new AlterTableExecutor(transaction, context).run(alter);
      } else if (ddl instanceof SqlStatement.Drop drop) {
        new DropExecutor(transaction, context, drop.cascade()).run(drop);
      } else if (ddl instanceof SqlStatement.CreateIndex create) {
        new ConstraintExecutor(transaction, context).createIndex(create);
      } else if (ddl instanceof SqlStatement.DropIndex drop) {
        new ConstraintExecutor(transaction, context).dropIndexes(drop);
      } else if (ddl instanceof SqlStatement.RestartSequence restart) {
        new SequenceExecutor(transaction, context).run(restart);
      } else if (ddl instanceof SqlStatement.AddPartition
          || ddl instanceof SqlStatement.RepairTable) {
        requireFoundPartitions(ddl);
      } else if (ddl instanceof SqlStatement.CreateSchema create) {
        new SchemaExecutor(transaction, context).create(create);
      } else {
        new SchemaExecutor(transaction, context).drop((SqlStatement.DropSchema) ddl);
      }
      return 0;
    } finally {
      transaction.forgetRules();
    }
  }

  /**
   * A data directory's partitions are its folders, so they need no registering, and can be nowhere
   * else.
   */
  private void requireFoundPartitions(SqlStatement.Ddl ddl) {
    RelationName name = RelationName.of(ddl.target().orElseThrow());
    Table table =
        context
            .namespace()
            .require(name)
            .table(name.name())
            .map(TableProvider::table)
            .orElseThrow(() -> WriteErrors.notATable(name.name(), "a view"));
    if (ddl instanceof SqlStatement.AddPartition add) {
      List<String> keys =
          table.format() instanceof Dataset dataset
              ? Lists.transform(
                  dataset.partitionColumns(), column -> table.columns().get(column).name())
              : List.of();
      PartitionedInsert.of(
          TableDefinition.inferred(table, keys),
          Lists.transform(
              add.keys(),
              key -> Map.entry(key.column().unquoted(), Optional.ofNullable(key.value()))),
          (position, value) -> null,
          name.span());
    }
    if (ddl instanceof SqlStatement.AddPartition add && add.location() != null) {
      throw Diagnostic.unsupported("a partition with a LOCATION of its own, outside a metastore,")
          .at(add.location().span())
          .fix("move its files to a folder named `key=value` in the table's folder")
          .toException();
    }
  }
}
