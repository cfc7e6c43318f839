package dev.duroc.translate.script;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the syntax trees of the queries that evaluate a statement's values and conditions. */
record ChangeQueries(ParsedStatement statement) {
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  ParsedSql all(SqlToken table) {
    return select(() -> List.of(star()), table, table, () -> null);
  }

  /** The rows that a DELETE keeps. */
  ParsedSql remaining(SqlStatement.Delete delete) {
    ParsedSql condition = delete.condition();
    return select(
        () -> List.of(star()),
        delete.table().last(),
        delete.clauses().alias(),
        () ->
            condition == null
                ? null
                : SqlStdOperatorTable.IS_NOT_TRUE.createCall(
                    ParsedSql.positionOf(condition.span()), condition.newTree()));
  }

  /** Each row, followed by whether an UPDATE matches it, and by the new values. */
  ParsedSql newValues(SqlStatement.Update update, List<ValuesItem> values) {
    ParsedSql condition = update.condition();
    return select(
        () ->
            RelNodes.concat(
                List.of(
                    star(),
                    condition == null
                        ? SqlTrees.bool(true)
                        : SqlStdOperatorTable.IS_TRUE.createCall(NOWHERE, condition.newTree())),
                trees(values)),
        update.table().last(),
        update.clauses().alias(),
        () -> null);
  }

  /** Compares each column that an UPDATE sets with its new value. */
  ParsedSql comparing(SqlStatement.Update update) {
    ParsedSql condition = update.condition();
    return select(
        () ->
            update.assignments().stream()
                .<SqlNode>map(
                    each ->
                        SqlStdOperatorTable.EQUALS.createCall(
                            NOWHERE, name(each.column()), tree(each.value())))
                .toList(),
        update.table().last(),
        update.clauses().alias(),
        () -> condition == null ? null : condition.newTree());
  }

  /** Compares each column that an INSERT names with its value in the first row. */
  ParsedSql comparing(SqlStatement.InsertValues insert) {
    return select(
        () ->
            Streams.zip(
                    insert.columns().stream(),
                    insert.rows().get(0).stream(),
                    (column, value) ->
                        (SqlNode)
                            SqlStdOperatorTable.EQUALS.createCall(
                                NOWHERE, name(column), tree(value)))
                .toList(),
        insert.table().last(),
        insert.table().last(),
        () -> null);
  }

  /** Each row, the column that an action of ALTER TABLE reads, and those that it makes. */
  ParsedSql altered(SqlToken table, Alteration action) {
    return select(
        () -> {
          List<SqlNode> items = new ArrayList<>(List.of(star()));
          if (action instanceof Alteration.RenameColumn rename) {
            items.add(
                SqlStdOperatorTable.AS.createCall(
                    NOWHERE, name(rename.column()), name(rename.name())));
          } else if (action instanceof Alteration.Add add) {
            for (TableSyntax.Column column :
                Iterables.filter(add.additions().elements(), TableSyntax.Column.class)) {
              items.add(
                  SqlStdOperatorTable.AS.createCall(
                      NOWHERE, SqlTrees.nullValue(), name(column.name())));
            }
          }
          ChangePlanner.columnOf(action).ifPresent(column -> items.add(name(column)));
          return items;
        },
        table,
        table,
        () -> null);
  }

  /** One row of values, in which DEFAULT is NULL. */
  ParsedSql row(List<ValuesItem> values) {
    return query(() -> SqlTrees.select(trees(values), null, null));
  }

  private ParsedSql select(
      Supplier<List<SqlNode>> items,
      SqlToken table,
      SqlToken alias,
      Supplier<@Nullable SqlNode> where) {
    return query(
        () ->
            SqlTrees.select(
                items.get(),
                alias.equals(table)
                    ? name(table)
                    : SqlStdOperatorTable.AS.createCall(
                        ParsedSql.positionOf(table.span()), name(table), name(alias)),
                where.get()));
  }

  private ParsedSql query(Supplier<SqlNode> tree) {
    return new ParsedSql(statement.span(), statement.index(), tree);
  }

  private static List<SqlNode> trees(List<ValuesItem> values) {
    return values.stream().map(ChangeQueries::tree).toList();
  }

  private static SqlNode tree(ValuesItem item) {
    if (item instanceof ValuesItem.Computed computed) {
      return computed.expression().newTree();
    } else if (item instanceof ValuesItem.Parameter) {
      throw PlannedQuery.unbound(item.span());
    }
    Object value = item instanceof ValuesItem.Literal literal ? literal.value() : null;
    if (value instanceof Number) {
      return SqlLiteral.createExactNumeric(
          new BigDecimal(value.toString()).toPlainString(), NOWHERE);
    } else if (value instanceof Boolean bool) {
      return SqlTrees.bool(bool);
    }
    return value == null
        ? SqlTrees.nullValue()
        : SqlLiteral.createCharString(value.toString(), NOWHERE);
  }

  private static SqlNode name(SqlToken name) {
    return new SqlIdentifier(name.unquoted(), ParsedSql.positionOf(name.span()));
  }

  private static SqlNode star() {
    return SqlIdentifier.star(NOWHERE);
  }
}
