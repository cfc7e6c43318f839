package dev.duroc.database.ddl;

import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.SerialCounters;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.Namespace;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/** Sets the next number of a SERIAL column. It is never one that a row of the table has reached. */
record SequenceExecutor(Transaction transaction, StatementContext context) {
  /**
   * Finds the column by the name that PostgreSQL gives its sequence, or else by the sequence that
   * its default names.
   */
  void run(SqlStatement.RestartSequence restart) {
    RelationName sequence =
        RelationName.of(
            QualifiedNames.schemaOf(Util.skipLast(restart.name())).orElse(null),
            Util.last(restart.name()),
            context.text());
    Namespace namespace = context.namespace();
    for (SchemaProvider schema :
        namespace.qualifiedSchema(sequence).map(List::of).orElseGet(namespace::searchedSchemas)) {
      for (TableDefinition table : schema.declarations().tables()) {
        for (String column : table.serials()) {
          if (isSequenceOf(table, column, sequence.name())) {
            WriteTarget target =
                context.target(
                    RelationName.of(namespace.qualifierOf(schema), table.name(), context.text()),
                    WriteTarget.Access.EDIT_ROWS);
            restart(
                target,
                List.of(target.table().column(column).orElseThrow().position()),
                restart.next());
            namespace.sequences().forget(namespace.qualifierOf(schema), sequence.name());
            return;
          }
        }
      }
    }
    if (restart.mustExist()) {
      throw Diagnostic.error(
              ErrorCode.UNKNOWN_RELATION, "no column has the sequence `" + sequence + "`")
          .fix("write `ALTER TABLE t ALTER COLUMN c RESTART`")
          .toException();
    }
  }

  void restart(WriteTarget target, List<Integer> positions, long next) {
    transaction.serials().of(target, context);
    Map<Integer, Long> marks = new HashMap<>(transaction.serials().marksOf(target));
    SerialCounters.highestValues(target, positions, context)
        .forEach((position, highest) -> marks.put(position, Math.max(highest, next - 1)));
    transaction.serials().restart(target, marks);
  }

  private static boolean isSequenceOf(TableDefinition table, String column, String sequence) {
    return sequence.equalsIgnoreCase(table.name() + "_" + column + "_seq")
        || table.elements(TableSyntax.Identity.class).stream()
            .filter(identity -> identity.column().unquoted().equalsIgnoreCase(column))
            .anyMatch(
                identity ->
                    Pattern.compile("(?i)\\b" + Pattern.quote(sequence) + "\\b")
                        .matcher(identity.clause().span().text())
                        .find());
  }
}
