package dev.duroc.database.dml;

import com.google.common.collect.Maps;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.ConstraintChecker.Changes;
import dev.duroc.database.constraint.ForeignKeyLink;
import dev.duroc.database.constraint.SerialCounters;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocation;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.DmlClauses;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.PartWriter;
import dev.duroc.storage.table.RecordSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** Executes one statement that writes rows. */
public record DmlExecutor(Transaction transaction, StatementContext context) {
  public DmlResult run(ParsedStatement parsed) {
    SqlStatement dml = parsed.statement();
    if (dml instanceof SqlStatement.InsertValues insert) {
      try (InsertExecutor executor =
          new InsertExecutor(
              transaction,
              scope(parsed, insert.clauses()),
              insert.table(),
              insert.overwrite(),
              insert.onConflict())) {
        return executor.run(insert);
      }
    } else if (dml instanceof SqlStatement.InsertQuery insert) {
      try (InsertExecutor executor =
          new InsertExecutor(
              transaction,
              scope(parsed, insert.clauses()),
              insert.table(),
              insert.overwrite(),
              insert.onConflict())) {
        return executor.run(insert);
      }
    } else if (dml instanceof SqlStatement.Update update) {
      return new UpdateExecutor(transaction, scope(parsed, update.clauses()))
          .update(update.table(), update.assignments(), update.from(), update.condition());
    } else if (dml instanceof SqlStatement.Delete delete) {
      return new UpdateExecutor(transaction, scope(parsed, delete.clauses()))
          .update(delete.table(), List.of(), delete.using(), delete.condition());
    } else if (dml instanceof SqlStatement.Merge merge) {
      return new UpdateExecutor(transaction, scope(parsed, merge.clauses())).merge(merge);
    } else if (dml instanceof SqlStatement.LoadData load) {
      return DmlResult.of(load(load));
    } else if (dml instanceof SqlStatement.InsertDirectory insert) {
      return DmlResult.of(new ExportExecutor(context).intoDirectory(insert));
    } else if (dml instanceof SqlStatement.CopyFrom copy) {
      return DmlResult.of(new CopyFromExecutor(transaction, context).run(copy));
    } else if (dml instanceof SqlStatement.CopyTo copy) {
      return DmlResult.of(new ExportExecutor(context).intoFile(copy));
    }
    truncate((SqlStatement.Truncate) dml);
    return DmlResult.NONE;
  }

  /** Inserts the rows of a plan, matching fields to columns by name. */
  public long insertByName(RelationName table, RelNode plan, Map<String, String> partition) {
    TableRules rules = transaction.rulesOf(table, WriteTarget.Access.ADD_FILES, context);
    List<Integer> positions =
        plan.getRowType().getFieldNames().stream()
            .map(name -> rules.encoder().position(name, table.span()))
            .toList();
    PartitionedInsert partitions = partitionsOf(rules, partition, table.span());
    partitions.requireNotFixed(positions, table.span());
    return insert(rules, plan, positions, partitions, /* overwrite= */ false);
  }

  private static PartitionedInsert partitionsOf(
      TableRules rules, Map<String, String> values, Span span) {
    return PartitionedInsert.of(rules.target().table(), rules.encoder(), values, span);
  }

  /** Gives a new table its first rows, in place of those of any table that it replaces. */
  public long fill(TableRules rules, RelNode plan) {
    try (TableModification modification =
        new TableModification(transaction, rules, Changes.inserts(/* replaces= */ true), context)) {
      modification.insertAll(plan, rules.encoder().allPositions());
      modification.apply();
      return modification.count();
    }
  }

  private long insert(
      TableRules rules,
      RelNode plan,
      List<Integer> positions,
      PartitionedInsert partitions,
      boolean overwrite) {
    try (TableModification modification =
        new TableModification(transaction, rules, Changes.inserts(overwrite), context)) {
      modification.restrictTo(partitions);
      modification.insertAll(plan, positions);
      return modification.finish();
    }
  }

  /** Executes LOAD DATA. Unlike Hive, Duroc copies the rows and leaves the file in place. */
  private long load(SqlStatement.LoadData load) {
    Storage disk = context.stores().disk();
    Span span = load.path().span();
    FilePath base = context.host().directory(load.local());
    FilePath path = disk.resolve(base, load.path().unquoted());
    if (disk.matches(base, load.path().unquoted()).isEmpty()) {
      throw disk.missing(base, load.path().unquoted()).orAt(span);
    }
    RelationName name = RelationName.of(load.table());
    Optional<TableLocation> location =
        context
            .find(name)
            .map(context::locator)
            .map(
                locator ->
                    locator
                        .schema()
                        .declarations()
                        .table(name.name())
                        .map(locator::locationOf)
                        .orElseGet(() -> locator.locationOf(name.name())));
    if (location.filter(stored -> stored.path().equals(path)).isPresent()) {
      // The table is already stored in that file.
      return 0;
    }
    TableRules rules = transaction.rulesOf(name, WriteTarget.Access.ADD_FILES, context);
    FilePath root = context.stores().data();
    TableDefinition source =
        rules
            .target()
            .table()
            .at(path.startsWith(root) ? path.relativeTo(root) : path.withScheme());
    DirectoryCatalog files =
        context
            .stores()
            .persistent()
            .map(TableStore::catalog)
            .orElseGet(() -> new DirectoryCatalog(DataDirectory.EMPTY));
    return insert(
        rules,
        files.defaultSchema().table(source).scan(context.sql().cluster(), span),
        rules.encoder().allPositions(),
        partitionsOf(rules, Map.of(), span),
        load.overwrite());
  }

  private void truncate(SqlStatement.Truncate truncate) {
    List<WriteTarget> targets =
        truncate.tables().stream()
            .map(table -> context.target(RelationName.of(table), WriteTarget.Access.EDIT_ROWS))
            .collect(Collectors.toCollection(ArrayList::new));
    for (int i = 0; i < targets.size(); i++) {
      for (ForeignKeyLink link :
          transaction.checksForeignKeysOf(targets.get(i))
              ? transaction.rulesOf(targets.get(i), context).referrers()
              : List.<ForeignKeyLink>of()) {
        if (targets.stream().noneMatch(link.child()::isSameTable)) {
          if (!truncate.cascade()) {
            throw Diagnostic.error(
                    ErrorCode.UNSUPPORTED, "`" + link.parent().name() + "` cannot be truncated")
                .because("`" + link.child().name() + "` has a foreign key to it")
                .fix("truncate both in one statement, add CASCADE, or use DELETE")
                .toException();
          }
          link.child().requireWritable(WriteTarget.Access.EDIT_ROWS);
          targets.add(link.child().withFolder());
        }
      }
    }
    for (WriteTarget target : targets) {
      transaction.beforeRedefining(target);
      if (truncate.restart()) {
        transaction
            .serials()
            .restart(
                target,
                Maps.toMap(
                    SerialCounters.positionsIn(target.table()),
                    position -> target.table().firstSerial() - 1));
      } else {
        transaction.serials().of(target, context);
      }
      try (RecordSink sink = target.open(PartWriter.Mode.REPLACE)) {
        sink.finish();
      }
    }
  }

  private DmlScope scope(ParsedStatement parsed, DmlClauses clauses) {
    return new DmlScope(parsed, clauses, context);
  }
}
