package dev.duroc.sql.validate;

import dev.duroc.sql.rewrite.ColumnReferenceReplacer;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the alias of {@code JSONB_ARRAY_ELEMENTS(…) AS e} and its like as a value. The
 * function's column is {@code e.value}, and a bare {@code e} means the same unless it names a
 * column.
 */
final class ElementAliases {
  static final String COLUMN = "value";

  private final Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** Whether a FROM item is such a function, with an alias. */
  static boolean isElements(SqlNode table) {
    return table instanceof TableAlias alias
        && alias.operand(0) instanceof SqlCall unnest
        && unnest.getKind() == SqlKind.UNNEST
        && unnest.operand(0) instanceof SqlCall function
        && function.getOperator().getName().matches("\\$JSONB?_ARRAY_ELEMENTS(_TEXT)?");
  }

  /** Notes a FROM item's alias, if it is of such a function and does not name the column. */
  void register(SqlNode table) {
    if (isElements(table) && ((SqlCall) table).operandCount() == 2) {
      aliases.add(((SqlCall) table).<SqlIdentifier>operand(1).getSimple());
    }
  }

  /** Qualifies the aliases in the clauses of a SELECT, once its FROM has been validated. */
  void qualify(SqlSelect select, SqlValidatorScope scope) {
    if (aliases.isEmpty()) {
      return;
    }
    SqlNodeList items = select.getSelectList();
    Set<String> outputs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i) instanceof SqlIdentifier name
          && name.isSimple()
          && aliases.contains(name.getSimple())) {
        SqlParserPos at = name.getParserPosition();
        items.set(i, SqlStdOperatorTable.AS.createCall(at, name, name.clone(at)));
      }
      outputs.add(SqlValidatorUtil.alias(items.get(i), i));
    }
    Stream.of(
            items,
            select.getWhere(),
            select.getGroup(),
            select.getHaving(),
            select.getQualify(),
            select.getWindowList())
        .forEach(clause -> qualify(clause, scope));
    for (SqlNode key : Objects.requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY)) {
      if (!outputs.contains(SqlNodeFactory.stripDirection(key).toString())) {
        qualify(key, scope);
      }
    }
  }

  /** Qualifies the aliases in an expression, in place. */
  void qualify(@Nullable SqlNode expression, SqlValidatorScope scope) {
    if (expression == null || aliases.isEmpty()) {
      return;
    }
    ColumnReferenceReplacer.replace(
        expression,
        name -> {
          if (aliases.contains(name.getSimple()) && !resolves(name, scope)) {
            SqlIdentifier column = name.plus(COLUMN, name.getParserPosition());
            if (resolves(column, scope)) {
              name.assignNamesFrom(column);
            }
          }
          return name;
        });
  }

  static boolean resolves(SqlIdentifier name, SqlValidatorScope scope) {
    try {
      scope.fullyQualify(name);
      return true;
    } catch (CalciteContextException unresolved) {
      return false;
    }
  }
}
