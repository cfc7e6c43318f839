package dev.duroc.sql.validate;

import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.rewrite.ColumnReferenceReplacer;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names that are no column's, in the dialects where they may then mean something else.
 */
record LenientNames(SqlValidatorScope scope, ParsedSql parsed) {
  /** Rewrites the clauses of a SELECT whose FROM has been validated. */
  void rewrite(SqlSelect select) {
    Dialect dialect = parsed.span().dialect();
    if (dialect.has(Feature.QUOTED_NAME_MAY_BE_STRING)) {
      select.getSelectList().replaceAll(item -> resolve(item, null));
    }
    if (dialect.has(Feature.ALIASES_IN_WHERE)) {
      Optional.ofNullable(select.getWhere())
          .ifPresent(where -> select.setWhere(resolve(where, select)));
      Optional.ofNullable(select.getHaving())
          .ifPresent(having -> select.setHaving(resolve(having, select)));
      Stream.of(select.getGroup(), select.getOrderList())
          .filter(Objects::nonNull)
          .forEach(
              keys ->
                  keys.replaceAll(
                      key ->
                          SqlNodeFactory.stripDirection(key) instanceof SqlCall
                              ? resolve(key, select)
                              : key));
    }
  }

  /**
   * Replaces such names with strings, or with the expressions that they are aliases of in {@code
   * select}.
   */
  SqlNode resolve(SqlNode expression, @Nullable SqlSelect select) {
    if (!parsed.span().dialect().has(Feature.QUOTED_NAME_MAY_BE_STRING)) {
      return expression;
    }
    return ColumnReferenceReplacer.replace(
        expression,
        name -> {
          if (isColumn(name, scope)) {
            return name;
          }
          Optional<SqlNode> aliased =
              select == null ? Optional.empty() : SqlNodeFactory.aliased(name, select);
          return aliased.orElse(
              parsed.span(name).text().startsWith("\"")
                  ? SqlLiteral.createCharString(name.getSimple(), name.getParserPosition())
                  : name);
        });
  }

  /** Whether a table in scope has a column of this name, even if several do. */
  private static boolean isColumn(SqlIdentifier name, SqlValidatorScope scope) {
    return !scope
        .findQualifyingTableNames(
            name.getSimple(), name, scope.getValidator().getCatalogReader().nameMatcher())
        .isEmpty();
  }
}
