package dev.duroc.database.dml;

import static java.util.Objects.requireNonNull;

import dev.duroc.database.constraint.ConstraintChecker;
import dev.duroc.database.constraint.ConstraintChecker.Changes;
import dev.duroc.database.constraint.ForeignKeyLink;
import dev.duroc.database.constraint.PendingCheck;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.RowSource;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.sqlparser.tree.TableSyntax.ReferentialAction;
import dev.duroc.sqltype.BasicType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out CASCADE, SET NULL and SET DEFAULT, level by level, and then runs the checks that wait
 * for the statement's end.
 */
record ReferentialActions(Transaction transaction, StatementContext context) {
  void run(ConstraintChecker first) {
    if (first.pendingChecks().isEmpty() && first.cascades().isEmpty()) {
      return;
    }
    List<PendingCheck> checks = new ArrayList<>(first.pendingChecks());
    Deque<ConstraintChecker.Cascade> cascades = new ArrayDeque<>(first.cascades());
    while (!cascades.isEmpty()) {
      ConstraintChecker next = follow(cascades.remove());
      checks.addAll(next.pendingChecks());
      cascades.addAll(next.cascades());
    }
    checks.forEach(check -> check.verify(context));
  }

  /** Changes the rows that refer to some parents, in one pass over their table. */
  private ConstraintChecker follow(ConstraintChecker.Cascade cascade) {
    ForeignKeyLink link = cascade.link();
    WriteTarget child = link.child();
    child.requireWritable(WriteTarget.Access.EDIT_ROWS);
    context.stores().lock(child.schema(), context.host());
    TableRules rules = transaction.rulesOf(child, context);
    Changes changes =
        new Changes(
            /* inserts= */ false,
            /* deletes= */ link.syntax().onDelete() == ReferentialAction.CASCADE,
            Set.copyOf(link.childKey().positions()),
            /* replaces= */ false);
    try (TableModification modification =
        new TableModification(transaction, rules, changes, context)) {
      RowSource rows = context.rows(child.scanWithRowIds(context));
      Function<@Nullable Object[], @Nullable String[]> toRow =
          rules.encoder().storedRowConverter(rows.types(), rules.encoder().allPositions());
      rows.forEach(
          values -> {
            @Nullable String[] old = toRow.apply(values);
            Optional<@Nullable String[]> parent = cascade.parents().get(link.childKey().keyOf(old));
            if (parent != null) {
              act(
                  link,
                  parent.orElse(null),
                  (Long) requireNonNull(values[old.length]),
                  old,
                  modification);
            }
          });
      return modification.apply();
    }
  }

  private void act(
      ForeignKeyLink link,
      @Nullable String @Nullable [] parent,
      long rowId,
      @Nullable String[] old,
      TableModification modification) {
    ReferentialAction action = parent == null ? link.syntax().onDelete() : link.syntax().onUpdate();
    if (parent == null && action == ReferentialAction.CASCADE) {
      modification.delete(rowId, old);
      return;
    }
    TableRules rules = modification.rules();
    @Nullable String[] row = old.clone();
    for (int i = 0; i < link.childKey().positions().size(); i++) {
      int position = link.childKey().positions().get(i);
      row[position] =
          switch (action) {
            case CASCADE ->
                rules
                    .encoder()
                    .encode(
                        position,
                        requireNonNull(parent)[link.parentKey().positions().get(i)],
                        BasicType.TEXT);
            case SET_DEFAULT -> rules.values().defaultValue(position, context);
            default -> null;
          };
    }
    modification.update(rowId, old, row);
  }
}
