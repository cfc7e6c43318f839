package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Allows columns that are functionally dependent on the GROUP BY keys. If a table's primary key is
 * grouped, each of its other columns has one value per group; those that the query uses are added
 * to GROUP BY.
 */
final class FunctionalDependencies {
  private final SelectScope scope;
  private final RelationResolver tables;
  private final SqlNodeList keys;

  /** The grouped columns of each FROM item. */
  private final Multimap<SqlValidatorNamespace, String> grouped = HashMultimap.create();

  private FunctionalDependencies(SelectScope scope, RelationResolver tables, SqlNodeList keys) {
    this.scope = scope;
    this.tables = tables;
    this.keys = keys;
  }

  /** Completes the GROUP BY of a SELECT whose FROM has been validated. */
  static void complete(SelectScope scope, RelationResolver tables) {
    SqlSelect select = scope.getNode();
    SqlNodeList keys = select.getGroup();
    if (keys == null) {
      return;
    }
    FunctionalDependencies groups = new FunctionalDependencies(scope, tables, keys);
    keys.forEach(groups::recordKey);
    groups.visit(select.getSelectList());
    groups.visit(select.getHaving());
    groups.visit(select.getOrderList());
  }

  private void recordKey(SqlNode key) {
    List<SqlNode> items = scope.getNode().getSelectList();
    int position = key instanceof SqlNumericLiteral number ? number.intValue(false) : 0;
    SqlNode expression =
        position >= 1 && position <= items.size() ? SqlUtil.stripAs(items.get(position - 1)) : key;
    if (expression instanceof SqlIdentifier name) {
      column(name).ifPresent(column -> grouped.put(column.namespace, nameOf(column)));
    }
  }

  /**
   * Adds to GROUP BY each column that depends on a grouped primary key and is used outside an
   * aggregate.
   */
  private void visit(@Nullable SqlNode node) {
    if (node instanceof SqlIdentifier name && name.isStar()) {
      expandStar(name).forEach(this::visit);
    } else if (node instanceof SqlIdentifier name) {
      column(name).filter(this::dependsOnKey).ifPresent(this::group);
    } else if (node instanceof SqlNodeList list) {
      list.forEach(this::visit);
    } else if (node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && call.getKind() != SqlKind.FILTER
        && !OperatorTable.isAggregate(call.getOperator())) {
      call.getOperandList()
          .subList(0, call.getKind() == SqlKind.AS ? 1 : call.operandCount())
          .forEach(this::visit);
    }
  }

  private Stream<SqlIdentifier> expandStar(SqlIdentifier star) {
    return scope.getChildren().stream()
        .flatMap(
            rows -> {
              String table =
                  Objects.toString(
                      SqlValidatorUtil.alias(requireNonNull(rows.getEnclosingNode())), "");
              return star.names.size() == 1 || star.names.get(0).equalsIgnoreCase(table)
                  ? rows.getRowType().getFieldNames().stream()
                      .map(
                          name -> new SqlIdentifier(List.of(table, name), star.getParserPosition()))
                  : Stream.empty();
            });
  }

  private boolean dependsOnKey(SqlQualified column) {
    List<String> key =
        Optional.ofNullable(column.namespace)
            .map(SqlValidatorNamespace::getTable)
            .map(table -> tables.primaryKey(table.getQualifiedName()))
            .orElse(List.of());
    return !key.isEmpty() && grouped.get(column.namespace).containsAll(key);
  }

  private void group(SqlQualified column) {
    if (grouped.put(column.namespace, nameOf(column))) {
      keys.add(column.identifier);
    }
  }

  private Optional<SqlQualified> column(SqlIdentifier name) {
    try {
      return Optional.of(scope.fullyQualify(name))
          .filter(column -> scope.getChildren().contains(column.namespace));
    } catch (CalciteContextException unresolved) {
      return Optional.empty();
    }
  }

  private static String nameOf(SqlQualified column) {
    return Util.last(column.identifier.names);
  }
}
