package dev.duroc.database.dml;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.RelationName;
import dev.duroc.database.constraint.ConstraintChecker.Changes;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.RowSource;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.Assignment;
import dev.duroc.sqlparser.tree.SqlStatement.MergeClause;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Executes one UPDATE, DELETE or MERGE. */
record UpdateExecutor(Transaction transaction, DmlScope scope) {
  /**
   * Executes an UPDATE or, with no assignments, a DELETE. A row that joins several rows of the
   * other tables is changed once, by any of them.
   */
  DmlResult update(
      TableName table,
      List<Assignment> assignments,
      @Nullable ParsedSql from,
      @Nullable ParsedSql condition) {
    TableRules rules = rulesOf(table);
    RowActions actions = RowActions.of(assignments, rules, scope.context());
    Changes changes =
        new Changes(
            /* inserts= */ false,
            /* deletes= */ assignments.isEmpty(),
            actions.assigned(),
            /* replaces= */ false);
    try (TableModification modification =
        new TableModification(transaction, rules, changes, scope.context())) {
      Returning returning = new Returning(scope, rules, from);
      new RowEditor(scope, modification, actions)
          .run(
              scope.withTarget(rules.target()),
              items ->
                  SqlTrees.select(
                      RelNodes.concat(items, returning.otherItems()),
                      from == null
                          ? scope.target()
                          : SqlTrees.join(scope.target(), from.newTree(), null),
                      condition == null ? null : condition.newTree()),
              () -> {},
              (row, others) -> returning.add(0, row, others));
      return returning.finish(modification);
    }
  }

  /**
   * Executes MERGE as two queries, since the actions for a row with no match see only the source.
   */
  DmlResult merge(SqlStatement.Merge merge) {
    TableRules rules = rulesOf(merge.table());
    Map<Boolean, List<MergeClause>> clauses =
        merge.actions().stream().collect(Collectors.partitioningBy(MergeClause::matched));
    RowActions matched = new RowActions(requireNonNull(clauses.get(true)), rules, scope.context());
    RowActions unmatched =
        new RowActions(requireNonNull(clauses.get(false)), rules, scope.context());
    matched.requireNotGenerated();
    if (!merge.clauses().overridesIdentity()) {
      unmatched.requireNotGenerated();
    }
    Changes changes =
        new Changes(
            unmatched.has(MergeClause.Action.INSERT),
            matched.has(MergeClause.Action.DELETE),
            matched.assigned(),
            /* replaces= */ false);
    try (TableModification modification =
        new TableModification(transaction, rules, changes, scope.context())) {
      if (changes.edits()) {
        new RowEditor(scope, modification, matched)
            .run(
                scope.withTarget(rules.target()),
                items ->
                    SqlTrees.select(
                        items,
                        SqlTrees.join(
                            scope.target(), merge.source().newTree(), merge.condition().newTree()),
                        null),
                () -> {
                  throw RowEditor.changedTwice("MERGE");
                },
                (row, others) -> {});
      }
      if (changes.inserts()) {
        insertUnmatched(merge, unmatched, modification);
      }
      return DmlResult.of(modification.finish());
    }
  }

  private void insertUnmatched(
      SqlStatement.Merge merge, RowActions actions, TableModification modification) {
    ParsedSql query =
        scope.query(
            () -> {
              SqlNode matches =
                  SqlTrees.select(
                      List.of(SqlTrees.number(1)), scope.target(), merge.condition().newTree());
              return SqlTrees.select(
                  actions.items(),
                  merge.source().newTree(),
                  SqlTrees.call(
                      SqlStdOperatorTable.NOT, SqlTrees.call(SqlStdOperatorTable.EXISTS, matches)));
            });
    RowSource rows =
        scope
            .context()
            .rows(
                scope
                    .withTarget(modification.rules().target())
                    .prepare(query)
                    .requireBound()
                    .plan());
    actions.bind(rows.types(), 0);
    rows.forEach(
        values -> {
          if (actions.actionOf(values) == MergeClause.Action.INSERT) {
            @Nullable String[] row = actions.apply(values, null);
            modification.complete(row);
            modification.insert(row);
          }
        });
  }

  private TableRules rulesOf(TableName table) {
    return transaction.rulesOf(
        RelationName.of(table), WriteTarget.Access.EDIT_ROWS, scope.context());
  }
}
