package dev.duroc.database.dml;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScans;
import dev.duroc.algebra.RelNodes;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.RowSource;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.tree.SqlStatement.MergeClause;
import dev.duroc.sqlparser.tree.SqlTrees;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Updates and deletes the rows of a table that a query finds. */
record RowEditor(DmlScope scope, TableModification modification, RowActions actions) {
  /** Receives each row that was changed. */
  interface Listener {
    /**
     * Called with the row as it is now or, if it was deleted, as it was.
     *
     * @param others the values of the query's other items
     */
    void changed(@Nullable String[] row, List<@Nullable Object> others);
  }

  /**
   * Runs the query, and applies the actions.
   *
   * @param query builds the query from its first items. It must read {@link DmlScope#target}.
   * @param repeated what to do if the query finds a row again
   */
  void run(
      SqlPlanner sql,
      Function<List<SqlNode>, SqlNode> query,
      Runnable repeated,
      Listener listener) {
    RowEncoder encoder = modification.rules().encoder();
    int width = encoder.width();
    RelNode plan =
        sql.prepare(
                scope.query(
                    () ->
                        query.apply(
                            RelNodes.concat(
                                List.of(SqlTrees.allColumns(scope.alias())), actions.items()))))
            .requireBound()
            .plan();
    RowSource rows =
        scope
            .context()
            .rows(
                FileScans.isPipeline(plan)
                    ? plan
                    : LogicalSort.create(plan, RelCollations.of(width), null, null));
    Function<@Nullable Object[], @Nullable String[]> toRow =
        encoder.storedRowConverter(rows.types(), encoder.allPositions());
    int firstOther = actions.bind(rows.types(), width + 1);
    AtomicLong previous = new AtomicLong(-1);
    rows.forEach(
        values -> {
          MergeClause.Action action = actions.actionOf(values);
          long rowId = (Long) requireNonNull(values[width]);
          if (action == MergeClause.Action.NOTHING) {
            return;
          } else if (previous.getAndSet(rowId) == rowId) {
            repeated.run();
            return;
          }
          @Nullable String[] row = toRow.apply(values);
          if (action == MergeClause.Action.DELETE) {
            modification.delete(rowId, row);
          } else {
            @Nullable String[] old = row;
            row = actions.apply(values, old);
            modification.update(rowId, old, row);
          }
          listener.changed(row, Arrays.asList(values).subList(firstOther, values.length));
        });
  }

  static DurocException changedTwice(String statement) {
    return Diagnostic.error(ErrorCode.TOO_MANY_ROWS, statement + " would change one row twice")
        .because("two of the rows that it is given have the same key")
        .fix("keep one row for each key, as with DISTINCT ON")
        .toException();
  }
}
