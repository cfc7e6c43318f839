package dev.duroc.database.dml;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.StatementContext;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlStatement.Assignment;
import dev.duroc.sqlparser.tree.SqlStatement.MergeClause;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what becomes of each row that a statement finds, and computes the values for it. MERGE
 * lists such actions; an UPDATE or a DELETE has just one.
 *
 * <p>The statement's query gets {@linkplain #items more columns}: the number of the action, and
 * then each value that depends on the row.
 */
final class RowActions {
  /** The value that an action gives a column. */
  private interface Value {
    @Nullable String of(@Nullable Object[] queryRow);
  }

  private final List<MergeClause> actions;
  private final TableRules rules;
  private final StatementContext context;
  private final List<List<Integer>> positions;
  private final List<List<Value>> values = new ArrayList<>();

  /** The values that columns take when their row changes, by their positions. */
  private final Map<Integer, ValuesItem> onUpdate = new HashMap<>();

  private int first;

  RowActions(List<MergeClause> actions, TableRules rules, StatementContext context) {
    this.actions = actions;
    this.rules = rules;
    this.context = context;
    for (TableSyntax.OnUpdate rule : rules.target().table().elements(TableSyntax.OnUpdate.class)) {
      onUpdate.put(
          rules.encoder().position(rule.column().unquoted(), rule.column().span()),
          SqlParser.value(rule.value()));
    }
    this.positions =
        actions.stream()
            .map(
                action ->
                    rules
                        .encoder()
                        .positions(action.columns(), action.values().size(), action.span()))
            .toList();
  }

  /** The one action of an UPDATE or, with no assignments, of a DELETE. */
  static RowActions of(List<Assignment> assignments, TableRules rules, StatementContext context) {
    MergeClause only =
        new MergeClause(
            context.text(),
            /* matched= */ true,
            null,
            assignments.isEmpty() ? MergeClause.Action.DELETE : MergeClause.Action.UPDATE,
            Lists.transform(assignments, Assignment::column),
            Lists.transform(assignments, Assignment::value));
    RowActions actions = new RowActions(List.of(only), rules, context);
    actions.requireNotGenerated();
    return actions;
  }

  /** Fails if an action gives a value to a column that is GENERATED ALWAYS. */
  void requireNotGenerated() {
    for (int i = 0; i < actions.size(); i++) {
      Streams.forEachPair(
          positions.get(i).stream(),
          actions.get(i).values().stream(),
          (position, value) -> {
            if (!(value instanceof ValuesItem.Default)) {
              rules.requireNotGenerated(position, value.span());
            }
          });
    }
  }

  boolean has(MergeClause.Action kind) {
    return actions.stream().anyMatch(action -> action.action() == kind);
  }

  /** The positions of the columns that any action assigns. */
  Set<Integer> assigned() {
    return Stream.concat(
            positions.stream().flatMap(List::stream),
            has(MergeClause.Action.UPDATE) ? onUpdate.keySet().stream() : Stream.empty())
        .collect(toSet());
  }

  /** The items to select. A value is evaluated only for the rows that get its action. */
  List<SqlNode> items() {
    List<SqlNode> items = Lists.newArrayList(choose(SqlTrees::number, actions.size()));
    for (int i = 0; i < actions.size(); i++) {
      int chosen = i;
      for (ValuesItem.Computed value :
          Iterables.filter(actions.get(i).values(), ValuesItem.Computed.class)) {
        items.add(
            choose(
                action -> action == chosen ? value.expression().newTree() : SqlTrees.nullValue(),
                chosen + 1));
      }
    }
    return items;
  }

  /**
   * Prepares for the rows of the query, in which the items start at {@code firstItem}. Returns
   * where they end.
   */
  @CanIgnoreReturnValue
  int bind(List<RelDataType> types, int firstItem) {
    first = firstItem;
    int next = firstItem + 1;
    for (int i = 0; i < actions.size(); i++) {
      List<Value> ofAction = new ArrayList<>();
      for (ValuesItem item : actions.get(i).values()) {
        int position = positions.get(i).get(ofAction.size());
        ofAction.add(
            item instanceof ValuesItem.Computed
                ? computed(position, item, types.get(next), next++)
                : independent(position, item));
      }
      values.add(ofAction);
    }
    return next;
  }

  /** The action for a row of the query. */
  MergeClause.Action actionOf(@Nullable Object[] queryRow) {
    return queryRow[first] instanceof Integer index
        ? actions.get(index).action()
        : MergeClause.Action.NOTHING;
  }

  /**
   * Returns a table's row with the values of its action, or a new row with those and the defaults.
   */
  @Nullable String[] apply(@Nullable Object[] queryRow, @Nullable String @Nullable [] old) {
    int index = (Integer) requireNonNull(queryRow[first]);
    @Nullable String[] row = old == null ? new String[rules.encoder().width()] : old.clone();
    for (int i = 0; i < positions.get(index).size(); i++) {
      int position = positions.get(index).get(i);
      row[position] = values.get(index).get(i).of(queryRow);
      if (actions.get(index).values().get(i) instanceof ValuesItem.Default) {
        rules.number(row, position);
      }
    }
    if (old == null) {
      rules.values().fillDefaults(row, positions.get(index), context);
    } else if (!onUpdate.isEmpty() && !Arrays.equals(row, old)) {
      onUpdate.forEach(
          (position, value) -> {
            if (!positions.get(index).contains(position)) {
              row[position] = rules.values().evaluate(position, value, context);
            }
          });
    }
    return row;
  }

  /** Builds the CASE that picks a result by the conditions of the first {@code count} actions. */
  private SqlNode choose(IntFunction<SqlNode> resultOf, int count) {
    SqlNode choice = SqlTrees.nullValue();
    for (int i = count - 1; i >= 0; i--) {
      ParsedSql condition = actions.get(i).condition();
      choice =
          condition == null
              ? resultOf.apply(i)
              : SqlTrees.when(condition.newTree(), resultOf.apply(i), choice);
    }
    return choice;
  }

  private Value computed(int position, ValuesItem item, RelDataType type, int field) {
    try {
      RowEncoder.FieldEncoder encoder = rules.encoder().assigner(position, type);
      return queryRow -> encoder.encode(queryRow[field]);
    } catch (DurocException e) {
      throw e.orAt(item.span());
    }
  }

  private Value independent(int position, ValuesItem item) {
    if (item instanceof ValuesItem.Default) {
      return queryRow -> rules.values().defaultValue(position, context);
    }
    String constant = rules.values().evaluate(position, item, context);
    return queryRow -> constant;
  }
}
