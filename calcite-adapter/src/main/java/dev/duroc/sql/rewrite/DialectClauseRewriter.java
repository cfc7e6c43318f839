package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the clauses that other dialects allow and Calcite does not, before anything in them is
 * desugared.
 */
final class DialectClauseRewriter {
  private DialectClauseRewriter() {}

  /** Rewrites a SELECT and the keys of its ORDER BY, in place. */
  static void rewrite(SqlSelect select, List<SqlNode> order, Dialect dialect) {
    if (dialect.has(Feature.ROWNUM_AND_OUTER_MARKS)) {
      OuterMarkRewriter.rewrite(select);
    }
    if (dialect.has(Feature.NESTED_AGGREGATES) && select.getGroup() != null) {
      unnestAggregates(select, dialect);
    }
    if (dialect.has(Feature.HAVING_FILTERS_RESULT) && !isAggregate(select, dialect)) {
      moveHavingToWhere(select);
    }
    if (!dialect.isDefault()
        && select.isDistinct()
        && select.getSelectList().stream().noneMatch(DialectClauseRewriter::isStar)) {
      order.replaceAll(key -> byPosition(key, select.getSelectList()));
      if (dialect.has(Feature.BARE_COLUMNS)
          && !isAggregate(select, dialect)
          && !SqlUtil.containsCall(select.getSelectList(), call -> call.getKind() == SqlKind.OVER)
          && !order.stream()
              .allMatch(key -> SqlNodeFactory.stripDirection(key) instanceof SqlLiteral)) {
        groupInsteadOfDistinct(select);
      }
    }
  }

  /** Limits a subquery to its first row, unless it cannot have more. */
  static SqlNode firstRow(SqlNode query, Dialect dialect) {
    SqlParserPos at = query.getParserPosition();
    SqlNode one = new SqlNodeFactory(at).number(1);
    if (query instanceof SqlOrderBy sort) {
      return sort.fetch != null && sort.fetch.toString().equals("0")
          ? sort
          : new SqlOrderBy(at, sort.query, sort.orderList, sort.offset, one);
    }
    return query instanceof SqlSelect select
            && select.getGroup() == null
            && (select.getFrom() == null || isAggregate(select, dialect))
        ? query
        : new SqlOrderBy(at, query, new SqlNodeList(at), null, one);
  }

  /** Replaces {@code dual} with its one row, or with no FROM at all if its column is not needed. */
  static void replaceDual(SqlSelect select, BooleanSupplier hasDual) {
    SqlNode from = select.getFrom();
    if (from != null
        && SqlUtil.stripAs(from) instanceof SqlIdentifier name
        && name.toString().equalsIgnoreCase("dual")
        && !hasDual.getAsBoolean()) {
      SqlNodeFactory factory = new SqlNodeFactory(from.getParserPosition());
      boolean read =
          select.getSelectList().stream().anyMatch(DialectClauseRewriter::isStar)
              || select.toString().matches("(?is).*\\bdummy\\b.*");
      SqlNode row =
          SqlStdOperatorTable.VALUES.createCall(
              factory.at(), SqlStdOperatorTable.ROW.createCall(factory.at(), factory.string("X")));
      select.setFrom(
          read
              ? SqlStdOperatorTable.AS.createCall(
                  factory.at(),
                  row,
                  new SqlIdentifier(requireNonNull(SqlValidatorUtil.alias(from)), factory.at()),
                  new SqlIdentifier("dummy", factory.at()))
              : null);
    }
  }

  /**
   * {@code SELECT MAX(AVG(x)) … GROUP BY k} becomes {@code SELECT MAX(a) FROM (SELECT AVG(x) AS a …
   * GROUP BY k)}.
   */
  private static void unnestAggregates(SqlSelect select, Dialect dialect) {
    SqlParserPos at = select.getParserPosition();
    SqlNodeList inner = new SqlNodeList(at);
    SqlNode outer =
        select
            .getSelectList()
            .accept(
                new SqlShuttle() {
                  @Override
                  public @Nullable SqlNode visit(SqlCall call) {
                    if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.OVER) {
                      return call;
                    }
                    if (AggregateCallRewriter.isAggregate(call, dialect)
                        && call.operandCount() == 1
                        && hasAggregate(call.operand(0), dialect)) {
                      SqlNode value = call.operand(0);
                      SqlIdentifier name =
                          new SqlIdentifier(
                              "per_group" + (inner.isEmpty() ? "" : "_" + (inner.size() + 1)),
                              value.getParserPosition());
                      inner.add(
                          SqlStdOperatorTable.AS.createCall(
                              value.getParserPosition(), value, name));
                      return call.getOperator()
                          .createCall(call.getFunctionQuantifier(), call.getParserPosition(), name);
                    }
                    return super.visit(call);
                  }
                });
    if (!inner.isEmpty()) {
      select.setFrom(
          new SqlSelect(
              at,
              null,
              inner,
              select.getFrom(),
              select.getWhere(),
              select.getGroup(),
              select.getHaving(),
              null,
              null,
              null,
              null,
              null,
              null));
      select.setSelectList((SqlNodeList) requireNonNull(outer));
      select.setWhere(null);
      select.setGroupBy(null);
      select.setHaving(null);
    }
  }

  private static void moveHavingToWhere(SqlSelect select) {
    SqlNode having = select.getHaving();
    if (having != null) {
      SqlNode condition =
          ColumnReferenceReplacer.replace(
              having, name -> SqlNodeFactory.aliased(name, select).orElse(name));
      if (!SqlUtil.containsCall(condition, call -> call.getKind() == SqlKind.OVER)) {
        SqlNode where = select.getWhere();
        select.setWhere(
            where == null
                ? condition
                : SqlStdOperatorTable.AND.createCall(where.getParserPosition(), where, condition));
        select.setHaving(null);
      }
    }
  }

  private static SqlNode byPosition(SqlNode key, List<SqlNode> items) {
    if (!SqlNodeFactory.stripDirection(key).equals(key)) {
      ((SqlCall) key).setOperand(0, byPosition(((SqlCall) key).operand(0), items));
      return key;
    }
    String text = key.toString();
    return key instanceof SqlLiteral
        ? key
        : IntStream.concat(
                IntStream.range(0, items.size())
                    .filter(
                        i ->
                            text.equalsIgnoreCase(SqlValidatorUtil.alias(items.get(i)))
                                && key instanceof SqlIdentifier),
                IntStream.range(0, items.size())
                    .filter(i -> SqlUtil.stripAs(items.get(i)).toString().equals(text)))
            .mapToObj(i -> new SqlNodeFactory(key.getParserPosition()).number(i + 1))
            .findFirst()
            .orElse(key);
  }

  /** A sort key that DISTINCT does not select then takes its value from a group's first row. */
  private static void groupInsteadOfDistinct(SqlSelect select) {
    SqlNodeFactory factory = new SqlNodeFactory(select.getParserPosition());
    select.setOperand(0, new SqlNodeList(factory.at()));
    select.setGroupBy(
        new SqlNodeList(
            IntStream.rangeClosed(1, select.getSelectList().size())
                .mapToObj(factory::number)
                .toList(),
            factory.at()));
  }

  private static boolean isAggregate(SqlSelect select, Dialect dialect) {
    return select.getGroup() != null
        || hasAggregate(select.getSelectList(), dialect)
        || hasAggregate(select.getHaving(), dialect);
  }

  private static boolean hasAggregate(@Nullable SqlNode node, Dialect dialect) {
    if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
      if (call.getKind() == SqlKind.OVER) {
        return call.<SqlCall>operand(0).getOperandList().stream()
            .anyMatch(each -> hasAggregate(each, dialect));
      }
      return AggregateCallRewriter.isAggregate(call, dialect)
          || call.getOperandList().stream().anyMatch(each -> hasAggregate(each, dialect));
    }
    return node instanceof SqlNodeList list
        && list.stream().anyMatch(each -> hasAggregate(each, dialect));
  }

  private static boolean isStar(SqlNode item) {
    return item instanceof SqlIdentifier name && name.isStar();
  }
}
