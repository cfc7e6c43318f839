package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * One analysis pass over a query, which collects column references and type constraints.
 *
 * @param tables resolves a table name in FROM
 */
record QueryAnalyzer(ParsedSql text, Function<String, InferredColumns> tables, Guessing guessing) {
  boolean isInDoubleQuotes(SqlNode node) {
    return node instanceof SqlIdentifier
        && node.getParserPosition().getLineNum() > 0
        && text.span(node).text().endsWith("\"");
  }

  /** Whether the difference of two dates is a span of time, and not that of their digits. */
  boolean subtractsDates() {
    return text.span().dialect() != Dialect.MYSQL;
  }

  /** Whether {@code '20240131'} is a date where it is compared with one. */
  boolean readsDigitsAsDates() {
    return text.span().dialect() != Dialect.SQLITE && text.span().dialect() != Dialect.HIVE;
  }

  /** Whether {@code +} also joins strings. */
  boolean addsText() {
    return text.span().dialect() == Dialect.SQLSERVER;
  }

  @CanIgnoreReturnValue
  InferredColumns query(SqlNode node, InferenceScope outer) {
    return query(node, outer, SqlNodeList.EMPTY);
  }

  private InferredColumns query(SqlNode node, InferenceScope outer, SqlNodeList order) {
    if (node instanceof SqlOrderBy sorted) {
      return query(sorted.query, outer, sorted.orderList);
    } else if (node instanceof SqlSelect select) {
      return select(select, new InferenceScope(outer), order);
    } else if (node instanceof SqlWith with) {
      InferenceScope scope = new InferenceScope(outer);
      for (SqlNode each : with.withList) {
        SqlWithItem item = (SqlWithItem) each;
        if (item.recursive.booleanValue()) {
          scope.defineCte(item.name.getSimple(), new InferredColumns("", false));
        }
        scope.defineCte(
            item.name.getSimple(),
            renamed(
                query(item.query, scope), requireNonNullElse(item.columnList, SqlNodeList.EMPTY)));
      }
      return query(with.body, scope, order);
    } else if (node instanceof SqlCall call && call.isA(SqlKind.SET_QUERY)) {
      return unifySetOperands(query(call.operand(0), outer), query(call.operand(1), outer));
    }
    return node.getKind() == SqlKind.EXPLICIT_TABLE
        ? table(((SqlCall) node).operand(0), outer)
        : new InferredColumns("", false);
  }

  private InferredColumns select(SqlSelect select, InferenceScope scope, SqlNodeList order) {
    List<SqlJoin> joins = new ArrayList<>();
    from(select.getFrom(), scope, joins);
    ExpressionAnalyzer expressions = new ExpressionAnalyzer(this, scope);

    InferredColumns result = new InferredColumns("", false);
    InferredColumns named = new InferredColumns("", false);
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlIdentifier star && star.isStar()) {
        (star.names.size() == 1
                ? scope.tables()
                : scope.table(star.names.get(star.names.size() - 2)).stream().toList())
            .forEach(result::include);
      } else {
        SqlNode label = item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(1) : item;
        String name =
            label instanceof SqlIdentifier identifier
                ? Util.last(identifier.names)
                : " " + result.columns().size();
        TypeConstraint constraint = expressions.of(item);
        result.put(name, constraint);
        named.put(name, constraint);
      }
    }
    scope.endSelectList();
    if (guessing == Guessing.ALWAYS) {
      joins.forEach(join -> scope.placeApart(comparedColumns(join.getCondition())));
    }
    joins.forEach(join -> expressions.condition(join.getCondition()));
    if (text.span().dialect().has(Feature.ALIASES_IN_WHERE)) {
      scope.exposeSelectItems(named);
    }
    expressions.condition(select.getWhere());
    scope.exposeSelectItems(named);
    Stream.of(
            select.getGroup(),
            select.getHaving(),
            select.getQualify(),
            select.getWindowList(),
            order)
        .forEach(expressions::of);
    if (result.inferredTables().isEmpty()) {
      // What rows are sorted by and not shown is most often a measure.
      order.stream()
          .map(
              key ->
                  key.isA(Set.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
                      ? ((SqlCall) key).<SqlNode>operand(0)
                      : key)
          .filter(
              key ->
                  key instanceof SqlIdentifier name && named.find(Util.last(name.names)).isEmpty())
          .forEach(key -> expressions.of(key).markExtreme());
    }
    if (select.isDistinct()
        || select.getGroup() != null
        || order.stream().anyMatch(QueryAnalyzer::isOrdinal)) {
      result.requireAllColumns();
    }
    return result;
  }

  /** The columns among the operands of a condition that is one comparison. */
  private List<SqlIdentifier> comparedColumns(@Nullable SqlNode condition) {
    return condition instanceof SqlCall test
            && (test.isA(SqlKind.BINARY_COMPARISON) || test.getKind() == SqlKind.BETWEEN)
        ? test.getOperandList().stream()
            .filter(SqlIdentifier.class::isInstance)
            .map(SqlIdentifier.class::cast)
            .filter(
                name ->
                    !isInDoubleQuotes(name) && !ExpressionAnalyzer.isDialectWord(name.toString()))
            .toList()
        : List.of();
  }

  private static boolean isOrdinal(SqlNode sortKey) {
    return sortKey instanceof SqlNumericLiteral
        || (sortKey.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
            && isOrdinal(((SqlCall) sortKey).operand(0)));
  }

  private void from(@Nullable SqlNode node, InferenceScope scope, List<SqlJoin> conditions) {
    if (node instanceof SqlJoin join) {
      from(join.getLeft(), scope, conditions);
      List<InferredColumns> left = scope.tables();
      from(join.getRight(), scope, conditions);
      InferredColumns right = Util.last(scope.tables());
      if (join.isNatural()) {
        natural(left, right);
      } else if (join.getCondition() instanceof SqlNodeList using) {
        for (SqlNode column : using) {
          String name = column.toString();
          InferredColumns owner =
              left.stream()
                  .filter(table -> table.find(name).isPresent())
                  .findFirst()
                  .orElse(Util.last(left));
          owner.require(name).merge(right.require(name));
        }
      } else {
        conditions.add(join);
      }
    } else if (node instanceof SqlIdentifier name) {
      scope.addTable(Util.last(name.names), table(name, scope));
    } else if (node instanceof SqlCall call && call.getKind() == SqlKind.AS) {
      scope.addTable(
          call.operand(1).toString(),
          renamed(
              table(call.operand(0), scope),
              // The alias of a function is also the name of its one column.
              call.getOperandList()
                  .subList(
                      call.operandCount() == 2 && isFunction(call.operand(0)) ? 1 : 2,
                      call.operandCount())));
    } else if (node != null) {
      scope.addTable("", table(node, scope));
    }
  }

  /** Tables that are not known are joined on the columns that other queries show them to share. */
  private void natural(List<InferredColumns> left, InferredColumns right) {
    boolean shares = false;
    right.requireAllColumns();
    left.forEach(InferredColumns::requireAllColumns);
    for (InferredColumns table : left) {
      for (Map.Entry<String, TypeConstraint> column : right.columns().entrySet()) {
        shares |= table.find(column.getKey()).map(column.getValue()::merge).isPresent();
      }
    }
    if (!shares
        && guessing == Guessing.ALWAYS
        && Stream.concat(left.stream(), Stream.of(right))
            .anyMatch(table -> !table.inferredTables().isEmpty())) {
      throw Diagnostic.error(
              ErrorCode.UNKNOWN_RELATION,
              "cannot determine which columns this NATURAL JOIN matches")
          .because("a table in it has no file and no CREATE TABLE")
          .fix("put its CREATE TABLE before the query, or write `JOIN ... USING (column)`")
          .toException();
    }
  }

  private InferredColumns table(SqlNode node, InferenceScope scope) {
    if (node instanceof SqlIdentifier identifier) {
      String name = Util.last(identifier.names);
      return scope.cte(name).orElseGet(() -> tables.apply(name));
    } else if (isFunction(node)) {
      new ExpressionAnalyzer(this, scope).of(node);
      return new InferredColumns("", false);
    }
    // Unless it is LATERAL, a subquery in FROM cannot refer to the other tables in that FROM.
    return node.getKind() == SqlKind.LATERAL
        ? query(((SqlCall) node).operand(0), scope)
        : query(node, scope.parent());
  }

  private static boolean isFunction(SqlNode table) {
    return table instanceof SqlCall call
        && (call.getKind() == SqlKind.LATERAL
            ? isFunction(call.operand(0))
            : !call.isA(SqlKind.QUERY));
  }

  private static InferredColumns renamed(InferredColumns columns, List<SqlNode> names) {
    InferredColumns result = new InferredColumns("", false);
    for (int i = 0; i < names.size(); i++) {
      result.put(
          names.get(i).toString(),
          requireNonNull(Iterables.get(columns.columns().values(), i, TypeConstraint.of())));
    }
    if (names.isEmpty()) {
      return columns;
    }
    columns.requireAllColumns();
    return result;
  }

  /**
   * Unifies the operands of a set operation. Two inferred tables that are combined through {@code
   * *} get the same columns.
   */
  private static InferredColumns unifySetOperands(InferredColumns left, InferredColumns right) {
    Streams.forEachPair(
        left.columns().values().stream(), right.columns().values().stream(), TypeConstraint::merge);
    left.requireAllColumns();
    right.requireAllColumns();
    if (left.inferredTables().size() == 1 && right.inferredTables().size() == 1) {
      left.inferredTables().get(0).unifyWith(right.inferredTables().get(0));
    }
    return left;
  }
}
