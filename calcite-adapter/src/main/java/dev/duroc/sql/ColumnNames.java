package dev.duroc.sql;

import dev.duroc.sql.parse.QueryText;
import dev.duroc.sql.rewrite.SelectItemNamer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  static List<String> of(SqlNode query, List<String> calciteNames, QueryText text) {
    List<SqlNode> items = items(query);
    List<String> names = new ArrayList<>(calciteNames);
    for (int i = 0; i < names.size(); i++) {
      if (items.size() != names.size()) {
        names.set(i, SqlUtil.isGeneratedAlias(names.get(i)) ? "column" + (i + 1) : names.get(i));
      } else if (SqlUtil.isGeneratedAlias(names.get(i))) {
        names.set(i, nameOf(SqlUtil.stripAs(items.get(i)), text));
      } else if (isRenamedByStar(items.get(i), text)) {
        names.set(i, nameOf(SqlUtil.stripAs(items.get(i)), text));
      }
    }
    return names.stream().map(SelectItemNamer::displayName).toList();
  }

  /**
   * Whether an item has the alias that Calcite generates when {@code *} expands to a duplicate
   * name.
   */
  private static boolean isRenamedByStar(SqlNode item, QueryText text) {
    return item.getKind() == SqlKind.AS
        && SqlUtil.stripAs(item) instanceof SqlIdentifier
        && text.span(((SqlCall) item).<SqlNode>operand(1)).text().endsWith("*");
  }

  private static List<SqlNode> items(SqlNode query) {
    if (query instanceof SqlSelect select) {
      return select.getSelectList();
    } else if (query instanceof SqlWith with) {
      return items(with.body);
    }
    return query.isA(SqlKind.SET_QUERY) ? items(((SqlCall) query).operand(0)) : List.of();
  }

  private static String nameOf(SqlNode item, QueryText text) {
    if (item instanceof SqlIdentifier column) {
      String name = Util.last(column.names);
      return SqlUtil.isGeneratedAlias(name) ? UNNAMED : name;
    }
    if (!(item instanceof SqlCall call)) {
      return UNNAMED;
    }
    SqlTokenStream tokens = new SqlTokenStream(text.span(call));
    SqlToken first = tokens.next();
    boolean isFunctionCall = first.isName() && tokens.peek().is("(") && !first.is("CAST", "NOT");
    tokens.skip();
    if ((isFunctionCall && tokens.atEnd())
        || call.getKind() == SqlKind.CASE
        || call.operandCount() == 0) {
      return (isFunctionCall || first.isName() ? first.unquoted() : UNNAMED)
          .toLowerCase(Locale.ROOT);
    }
    return switch (call.getKind()) {
      case CAST, FILTER, OVER, WITHIN_GROUP, IGNORE_NULLS -> nameOf(call.operand(0), text);
      case SCALAR_QUERY ->
          items(call.operand(0)).stream().findFirst().map(i -> nameOf(i, text)).orElse(UNNAMED);
      case AS -> {
        String alias = nameOf(call.operand(1), text);
        yield alias.equals(UNNAMED) ? nameOf(call.operand(0), text) : alias;
      }
      default -> UNNAMED;
    };
  }
}
