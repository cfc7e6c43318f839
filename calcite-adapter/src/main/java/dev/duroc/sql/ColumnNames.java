package dev.duroc.sql;

import dev.duroc.sql.rewrite.SelectItemNamer;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.util.Util;

/** Names the result columns that the query leaves unnamed, as PostgreSQL does. */
final class ColumnNames {
  private static final String UNNAMED = "?column?";

  private ColumnNames() {}

  static List<String> of(SqlNode query, List<String> calciteNames, ParsedSql parsed) {
    List<SqlNode> items = items(query);
    List<String> names = new ArrayList<>(calciteNames);
    for (int i = 0; i < names.size(); i++) {
      if (items.size() != names.size()) {
        names.set(i, SqlUtil.isGeneratedAlias(names.get(i)) ? "column" + (i + 1) : names.get(i));
      } else if (SqlUtil.isGeneratedAlias(names.get(i)) || isRenamedByStar(items.get(i), parsed)) {
        names.set(i, nameOf(SqlUtil.stripAs(items.get(i)), parsed));
      }
    }
    return names.stream().map(SelectItemNamer::displayName).toList();
  }

  /**
   * Whether an item has the alias that Calcite generates when {@code *} expands to a duplicate
   * name.
   */
  private static boolean isRenamedByStar(SqlNode item, ParsedSql parsed) {
    return item.getKind() == SqlKind.AS
        && SqlUtil.stripAs(item) instanceof SqlIdentifier
        && parsed.span(((SqlCall) item).<SqlNode>operand(1)).text().endsWith("*");
  }

  private static List<SqlNode> items(SqlNode query) {
    if (query instanceof SqlSelect select) {
      return select.getSelectList();
    } else if (query instanceof SqlWith with) {
      return items(with.body);
    }
    return query.isA(SqlKind.SET_QUERY) ? items(((SqlCall) query).operand(0)) : List.of();
  }

  /** The validator may have wrapped the item that the parser named in a cast. */
  private static String nameOf(SqlNode item, ParsedSql parsed) {
    if (item instanceof SqlIdentifier column
        && !SqlUtil.isGeneratedAlias(Util.last(column.names))) {
      return Util.last(column.names);
    }
    return parsed
        .index()
        .columnName(item)
        .orElseGet(
            () ->
                item.isA(EnumSet.of(SqlKind.CAST, SqlKind.SCALAR_QUERY))
                    ? nameOf(((SqlCall) item).operand(0), parsed)
                    : UNNAMED);
  }
}
