package dev.duroc.database.dml;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.ConstraintChecker.Changes;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.OnConflict;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Executes one INSERT. */
final class InsertExecutor implements AutoCloseable {
  private final DmlScope scope;
  private final StatementContext context;
  private final TableRules rules;
  private final @Nullable RowActions onConflictActions;
  private final TableModification modification;
  private final @Nullable ConflictHandler conflicts;
  private final Returning returning;
  private final @Nullable PartitionedInsert partitions;
  private long rowsSeen;

  InsertExecutor(
      Transaction transaction,
      DmlScope scope,
      TableName table,
      boolean overwrite,
      @Nullable OnConflict onConflict) {
    this.scope = scope;
    this.context = scope.context();
    boolean updates = onConflict != null && !onConflict.assignments().isEmpty();
    if (updates && overwrite) {
      throw Diagnostic.unsupported("DO UPDATE in INSERT OVERWRITE").toException();
    }
    rules =
        transaction.rulesOf(
            RelationName.of(table),
            updates ? WriteTarget.Access.EDIT_ROWS : WriteTarget.Access.ADD_FILES,
            context);
    onConflictActions =
        updates ? RowActions.of(requireNonNull(onConflict).assignments(), rules, context) : null;
    modification =
        new TableModification(
            transaction,
            rules,
            new Changes(
                /* inserts= */ true,
                /* deletes= */ false,
                onConflictActions == null ? Set.of() : onConflictActions.assigned(),
                overwrite),
            context);
    List<SqlStatement.PartitionKey> named = scope.clauses().partition();
    partitions =
        named.isEmpty() && rules.target().table().storage().isPlain()
            ? null
            : PartitionedInsert.of(
                rules.target().table(),
                Lists.transform(
                    named,
                    key -> Map.entry(key.column().unquoted(), Optional.ofNullable(key.value()))),
                this::field,
                named.isEmpty()
                    ? table.span()
                    : named.get(0).column().span().to(Util.last(named).column().span()));
    if (partitions != null) {
      modification.restrictTo(partitions);
    }
    conflicts = onConflict == null ? null : new ConflictHandler(onConflict, scope, modification);
    returning = new Returning(scope, rules, null);
  }

  /**
   * Inserts the rows of VALUES. All the values are converted first, so one that is invalid takes no
   * number of a SERIAL.
   */
  DmlResult run(SqlStatement.InsertValues insert) {
    List<@Nullable String[]> rows = new ArrayList<>();
    List<Integer> positions = List.of();
    for (List<ValuesItem> values : insert.rows()) {
      if (values.size() != insert.rows().get(0).size()) {
        throw WriteErrors.unevenRows(spanOf(values));
      }
      positions =
          rows.isEmpty() ? positions(insert.columns(), values.size(), spanOf(values)) : positions;
      @Nullable String[] row = new String[rules.encoder().width()];
      for (int i = 0; i < values.size(); i++) {
        row[positions.get(i)] = field(positions.get(i), values.get(i));
      }
      rows.add(row);
    }
    for (int i = 0; i < rows.size(); i++) {
      try {
        rules.values().fillDefaults(rows.get(i), positions, context);
        add(rows.get(i));
      } catch (DurocException e) {
        throw e.orAt(spanOf(insert.rows().get(i)));
      }
    }
    return finish();
  }

  DmlResult run(SqlStatement.InsertQuery insert) {
    RelNode plan = context.sql().prepare(scope.query(insert.query())).requireBound().plan();
    List<Integer> positions = positions(insert.columns(), RelNodes.width(plan), context.text());
    if (!scope.clauses().overridesIdentity()) {
      positions.forEach(position -> rules.requireNotGenerated(position, insert.query().span()));
    }
    if (conflicts == null && returning.isAbsent()) {
      modification.insertAll(plan, positions);
    } else {
      modification.forEachRow(plan, positions, this::add);
    }
    return finish();
  }

  @Override
  public void close() {
    modification.close();
  }

  private void add(@Nullable String[] row) {
    modification.complete(row);
    if (conflicts == null || !conflicts.holdsBack(row, rowsSeen)) {
      modification.insert(row);
      returning.add(rowsSeen, row, List.of());
    }
    rowsSeen++;
  }

  private List<Integer> positions(List<SqlToken> listed, int count, Span values) {
    return partitions == null || partitions.fixed().isEmpty()
        ? listedPositions(listed, count, values)
        : partitions.positions(
            rules.target().table(),
            listed,
            count,
            () -> listedPositions(listed, count, values),
            values);
  }

  private List<Integer> listedPositions(List<SqlToken> listed, int count, Span values) {
    return rules
        .encoder()
        .positions(
            count == 0
                ? listed
                : rules.target().table().insertedColumns(listed, context.text().dialect()),
            count,
            values);
  }

  private @Nullable String field(int position, ValuesItem item) {
    if (!(item instanceof ValuesItem.Default) && !scope.clauses().overridesIdentity()) {
      rules.requireNotGenerated(position, item.span());
    }
    TableDefinition table = rules.target().table();
    return table.isZeroForSerial(table.columns().get(position).name(), item)
        ? null
        : rules.values().evaluate(position, item, scope::query, context);
  }

  private DmlResult finish() {
    if (conflicts != null && onConflictActions != null) {
      conflicts.update(onConflictActions, returning);
    }
    return returning.finish(modification);
  }

  private Span spanOf(List<ValuesItem> values) {
    return values.isEmpty() ? context.text() : values.get(0).span().to(Util.last(values).span());
  }
}
