package dev.duroc.sql.validate;

import dev.duroc.sql.rewrite.ColumnReferenceReplacer;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * Decides between a SELECT's aliases and the columns of its FROM clause, in the clauses that see
 * both.
 *
 * @param scope the scope of the FROM clause
 */
record SelectAliases(SqlSelect select, SqlValidatorScope scope) {
  /**
   * A bare name in ORDER BY may be an alias, but inside an expression a column takes precedence.
   */
  void qualifySortKeys() {
    SqlNodeList keys = select.getOrderList();
    if (keys != null) {
      keys.replaceAll(
          key -> SqlNodeFactory.stripDirection(key) instanceof SqlCall ? qualifyColumns(key) : key);
    }
  }

  /** Whether there are sort keys, and each is the alias or the position of one item. */
  boolean areAllSortKeys() {
    SqlNodeList keys = select.getOrderList();
    return keys != null
        && keys.stream().allMatch(key -> refersToSelectItem(SqlNodeFactory.stripDirection(key)));
  }

  private boolean refersToSelectItem(SqlNode key) {
    List<SqlNode> items = select.getSelectList();
    return key instanceof SqlIdentifier name
        ? name.isSimple()
            && items.stream()
                    .filter(
                        item ->
                            item.getKind() == SqlKind.AS
                                && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)))
                    .count()
                == 1
        : IntStream.rangeClosed(1, items.size())
            .anyMatch(ordinal -> key.toString().equals("" + ordinal));
  }

  /** Qualifies the names that are columns of the FROM clause, so that no alias can shadow them. */
  SqlNode qualifyColumns(SqlNode expression) {
    return ColumnReferenceReplacer.replace(
        expression,
        name -> {
          try {
            return scope.fullyQualify(name).identifier;
          } catch (CalciteContextException unresolved) {
            return name;
          }
        });
  }
}
