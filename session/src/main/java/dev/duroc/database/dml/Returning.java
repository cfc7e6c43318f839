package dev.duroc.database.dml;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.FileScans;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.Table;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.store.RowSource;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.PrintedForm;
import dev.duroc.sql.PrintedForms;
import dev.duroc.sql.PrintedValues;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sql.function.WholeRow;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates RETURNING. It collects the rows that a statement writes, with those of its other
 * tables, and then selects from them. That happens before the changes are applied, since a subquery
 * must see the tables as they were.
 */
final class Returning {
  private static final String ORDINAL = WholeRow.HIDDEN + "ordinal";

  /** A table that the items can read. */
  private record Source(String alias, RelDataType rowType, List<PrintedForm> forms) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(long order, @Nullable String[] row, List<@Nullable Object> others) {}

  private final DmlScope scope;
  private final TableRules rules;
  private final List<ParsedSql> items;
  private final List<Source> others = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();

  /** Prepares for a statement whose FROM or USING, if it has one, is {@code from}. */
  Returning(DmlScope scope, TableRules rules, @Nullable ParsedSql from) {
    this.scope = scope;
    this.rules = rules;
    this.items = scope.clauses().returning();
    if (from != null && !items.isEmpty()) {
      for (String alias : aliasesIn(from.newTree())) {
        ParsedSql all =
            scope.query(
                () -> SqlTrees.select(List.of(SqlTrees.allColumns(alias)), from.newTree(), null));
        PlannedQuery columns = scope.context().sql().prepare(all);
        others.add(new Source(alias, columns.plan().getRowType(), columns.printedForms()));
      }
    }
  }

  boolean isAbsent() {
    return items.isEmpty();
  }

  /** What the statement's query must select, for the {@code otherValues} of {@link #add}. */
  List<SqlNode> otherItems() {
    return others.stream().map(source -> SqlTrees.allColumns(source.alias())).toList();
  }

  /** Records a row. Rows are returned by their {@code order}, and then as they were added. */
  void add(long order, @Nullable String[] row, List<@Nullable Object> otherValues) {
    if (!isAbsent()) {
      entries.add(new Entry(order, row, otherValues));
    }
  }

  /** Evaluates the items, applies the statement's changes, and returns its result. */
  DmlResult finish(TableModification modification) {
    entries.sort(Comparator.comparingLong(Entry::order));
    DmlResult.Rows rows =
        isAbsent() ? null : plainColumns().map(this::select).orElseGet(this::query);
    return new DmlResult(modification.finish(), rows);
  }

  /** The positions of the items, if all are just columns of the table. They then need no query. */
  private Optional<List<Integer>> plainColumns() {
    List<Integer> positions = new ArrayList<>();
    for (ParsedSql item : items) {
      if (item.span().text().equals("*") && others.isEmpty()) {
        positions.addAll(rules.encoder().allPositions());
        continue;
      }
      List<Table.Column> found =
          item.newTree() instanceof SqlIdentifier name && name.names.size() == 1 && others.isEmpty()
              ? Identifiers.matching(
                  name.names.get(0), rules.target().table().columns(), Table.Column::name)
              : List.of();
      if (found.size() != 1) {
        return Optional.empty();
      }
      positions.add(found.get(0).position());
    }
    return Optional.of(positions);
  }

  private DmlResult.Rows select(List<Integer> positions) {
    List<RelDataTypeField> fields = positions.stream().map(rowType().getFieldList()::get).toList();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Entry entry : entries) {
      Tuple values = rules.encoder().decode(entry.row(), positions);
      rows.add(
          positions.stream().map(position -> printed(values.get(position), position)).toArray());
    }
    return new DmlResult.Rows(
        Lists.transform(fields, RelDataTypeField::getName),
        Lists.transform(fields, RelDataTypeField::getType),
        rows);
  }

  private @Nullable Object printed(@Nullable Object value, int position) {
    return value == null || !scope.context().text().dialect().isDefault()
        ? value
        : PrintedValues.pad(rules.target().printedForms().get(position), value);
  }

  private DmlResult.Rows query() {
    List<Integer> all = rules.encoder().allPositions();
    SqlPlanner sql =
        bind(
            scope.context().sql(),
            new Source(scope.alias(), rowType(), rules.target().printedForms()),
            entry -> rules.encoder().decode(entry.row(), all).fields());
    int start = 0;
    for (Source source : others) {
      int from = start;
      int to = from + source.rowType().getFieldCount();
      sql = bind(sql, source, entry -> entry.others().subList(from, to));
      start = to;
    }
    PlannedQuery query = sql.prepare(scope.query(this::tree)).requireBound();
    RelNode plan = query.resultPlan();
    RelNode sorted =
        LogicalSort.create(plan, RelCollations.of(RelNodes.width(plan) - 1), null, null);
    List<Integer> shown =
        IntStream.range(0, RelNodes.width(plan))
            .filter(i -> !WholeRow.isHidden(query.columnNames().get(i)))
            .boxed()
            .toList();
    RowSource source =
        scope
            .context()
            .rows(
                RelNodes.project(
                    FileScans.isPipeline(plan) ? plan : sorted,
                    Lists.transform(shown, RelNodes.fields(plan)::get)));
    List<@Nullable Object[]> rows = new ArrayList<>();
    source.forEach(rows::add);
    return new DmlResult.Rows(
        Lists.transform(shown, query.columnNames()::get), source.types(), rows);
  }

  /** Selects the items and the ordinal, from the sources joined by their ordinals. */
  private SqlNode tree() {
    SqlNode from = scope.target();
    for (Source source : others) {
      from =
          SqlTrees.join(
              from,
              SqlPlanner.boundTable(source.alias()),
              SqlTrees.call(
                  SqlStdOperatorTable.EQUALS,
                  SqlTrees.column(scope.alias(), ORDINAL),
                  SqlTrees.column(source.alias(), ORDINAL)));
    }
    return SqlTrees.select(
        RelNodes.concat(
            items.stream().map(ParsedSql::newTree).toList(),
            List.of(SqlTrees.column(scope.alias(), ORDINAL))),
        from,
        null);
  }

  private SqlPlanner bind(
      SqlPlanner sql, Source source, Function<Entry, List<@Nullable Object>> valuesOf) {
    return sql.binding(
        source.alias(),
        PrintedForms.marked(
            NumberedRows.scan(
                sql.cluster(),
                source.rowType(),
                ORDINAL,
                Streams.mapWithIndex(
                        entries.stream(), (entry, i) -> NumberedRows.row(valuesOf.apply(entry), i))
                    .toList()),
            source.forms()));
  }

  private RelDataType rowType() {
    return rules.target().rowType(scope.context().expressionPlanner().cluster().getTypeFactory());
  }

  private static List<String> aliasesIn(SqlNode from) {
    return from instanceof SqlJoin join
        ? RelNodes.concat(aliasesIn(join.getLeft()), aliasesIn(join.getRight()))
        : Stream.ofNullable(SqlValidatorUtil.alias(from)).toList();
  }
}
