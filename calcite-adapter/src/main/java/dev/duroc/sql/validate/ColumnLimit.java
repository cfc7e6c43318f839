package dev.duroc.sql.validate;

import dev.duroc.sqlparser.SyntaxLimits;
import dev.duroc.sqlparser.tree.ParsedSql;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Limits the width of a SELECT, which stars over self-joins can double at each level. The limit is
 * relative to the tables, since a file may be of any width.
 */
final class ColumnLimit {
  private ColumnLimit() {}

  /** Checks a SELECT whose FROM is validated, before its stars are expanded. */
  static void check(SelectScope scope, RelationResolver tables, ParsedSql parsed) {
    long extra = -SyntaxLimits.MAX_EXTRA_COLUMNS;
    for (SqlNode item : scope.getNode().getSelectList()) {
      extra += item instanceof SqlIdentifier name && name.isStar() ? width(name, scope) : 1;
    }
    if (extra > 0
        && extra
            > tables.resolvedRowTypes().values().stream()
                .mapToLong(RelDataType::getFieldCount)
                .sum()) {
      throw SyntaxLimits.tooMany(
          "columns beyond those of its tables",
          SyntaxLimits.MAX_EXTRA_COLUMNS,
          parsed.span(scope.getNode()),
          "select only the columns that are needed");
    }
  }

  private static long width(SqlIdentifier star, SelectScope scope) {
    if (star.names.size() == 1) {
      return scope.getChildren().stream()
          .mapToLong(table -> table.getRowType().getFieldCount())
          .sum();
    }
    SqlValidatorScope.ResolvedImpl table = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(
        star.skipLast(1).names, scope.getValidator().getCatalogReader().nameMatcher(), true, table);
    return table.count() == 1 && table.only().rowType().isStruct()
        ? table.only().rowType().getFieldCount()
        : 1;
  }
}
