package dev.duroc.database;

import dev.duroc.catalog.Catalog;
import dev.duroc.sql.function.WholeRow;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the queries that evaluate the expressions of an INSERT, an UPDATE or a DELETE. */
final class DmlQueries {
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  /** The column that shows whether a row matches the condition. */
  private static final String MATCHED = WholeRow.MATCH_FLAG;

  private DmlQueries() {}

  /** Selects one value. */
  static ParsedSql valueOf(ParsedSql expression) {
    return new ParsedSql(
        expression.span(), expression.index(), () -> select(List.of(expression.newTree()), null));
  }

  /**
   * Selects each row, followed by whether it matches and, if it does, the value of each computed
   * assignment.
   */
  static ParsedSql rowsWithMatchFlag(
      ParsedStatement statement,
      SqlToken table,
      SqlToken alias,
      @Nullable ParsedSql condition,
      List<SqlStatement.Assignment> assignments) {
    return new ParsedSql(
        statement.span(),
        statement.index(),
        () -> {
          SqlNode yes = SqlLiteral.createBoolean(true, NOWHERE);
          SqlNode matches =
              condition == null
                  ? yes
                  : when(condition.newTree(), yes, SqlLiteral.createBoolean(false, NOWHERE));
          SqlNode stored = new SqlIdentifier(List.of(Catalog.SCHEMA, table.unquoted()), NOWHERE);
          SqlNode flagged =
              select(
                  List.of(SqlIdentifier.star(NOWHERE), as(matches, MATCHED)),
                  as(stored, alias.unquoted()));
          List<SqlNode> items = new ArrayList<>(List.of(SqlIdentifier.star(NOWHERE)));
          for (SqlStatement.Assignment assignment : assignments) {
            items.add(
                assignment.value() instanceof ValuesItem.Computed value
                    ? when(
                        new SqlIdentifier(MATCHED, NOWHERE),
                        value.expression().newTree(),
                        SqlLiteral.createNull(NOWHERE))
                    : SqlLiteral.createCharString("", NOWHERE));
          }
          return select(items, as(flagged, alias.unquoted()));
        });
  }

  private static SqlNode when(SqlNode condition, SqlNode result, SqlNode otherwise) {
    SqlParserPos at =
        SqlParserPos.sum(
            List.of(condition.getParserPosition().getLineNum() > 0 ? condition : result));
    return new SqlCase(at, null, SqlNodeList.of(condition), SqlNodeList.of(result), otherwise);
  }

  private static SqlNode as(SqlNode node, String name) {
    return SqlStdOperatorTable.AS.createCall(NOWHERE, node, new SqlIdentifier(name, NOWHERE));
  }

  private static SqlNode select(List<SqlNode> items, @Nullable SqlNode from) {
    return new SqlSelect(
        NOWHERE,
        null,
        new SqlNodeList(items, NOWHERE),
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
