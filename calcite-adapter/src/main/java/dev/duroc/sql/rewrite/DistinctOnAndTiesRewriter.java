package dev.duroc.sql.rewrite;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqlparser.tree.Marker;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Rewrites DISTINCT ON and FETCH ... WITH TIES as a QUALIFY condition on a window function. */
final class DistinctOnAndTiesRewriter {

  private final ParsedSql parsed;

  DistinctOnAndTiesRewriter(ParsedSql parsed) {
    this.parsed = parsed;
  }

  void distinctOn(SqlSelect select, List<SqlNode> order) {
    if (select.getSelectList().get(0) instanceof SqlCall keys && Marker.DISTINCT_ON.matches(keys)) {
      select.getSelectList().remove(0);
      keepFirst(
          new SqlNodeFactory(keys.getParserPosition()).number(1),
          SqlStdOperatorTable.ROW_NUMBER,
          keys.getOperandList(),
          order,
          select);
    }
  }

  /**
   * Rewrites a sort's FETCH ... WITH TIES or PERCENT, and returns the sort without that FETCH.
   * {@code select} is the sorted query, if it is a single SELECT.
   */
  SqlCall withTies(SqlOrderBy sort, @Nullable SqlSelect select) {
    SqlNode fetch = sort.fetch;
    boolean ties = Marker.WITH_TIES.matches(fetch);
    if (fetch == null || !(ties || Marker.PERCENT.matches(fetch))) {
      return sort;
    } else if (select == null || select.isDistinct() || sort.offset != null) {
      throw unsupported(
          (ties ? "WITH TIES" : "PERCENT") + " together with DISTINCT, OFFSET or a set operation",
          fetch);
    }
    SqlNode count = ties ? ((SqlCall) fetch).operand(0) : fetch;
    keepFirst(
        Marker.PERCENT.matches(count) ? percentage(((SqlCall) count).operand(0)) : count,
        ties ? SqlStdOperatorTable.RANK : SqlStdOperatorTable.ROW_NUMBER,
        List.of(),
        sort.orderList,
        select);
    return new SqlOrderBy(sort.getParserPosition(), sort.query, sort.orderList, null, null);
  }

  /** The number of rows that is a percentage of all, rounded up. */
  private static SqlNode percentage(SqlNode percent) {
    SqlNodeFactory factory = new SqlNodeFactory(percent.getParserPosition());
    SqlNode all =
        SqlStdOperatorTable.OVER.createCall(
            factory.at(),
            SqlStdOperatorTable.COUNT.createCall(factory.at(), SqlIdentifier.star(factory.at())),
            WindowSpecRewriter.create(List.of(), List.of(), null, factory.at()));
    return factory.call(
        "CEIL",
        factory.call(
            "*",
            factory.call("*", all, percent),
            SqlLiteral.createExactNumeric("0.01", factory.at())));
  }

  private void keepFirst(
      SqlNode count,
      SqlOperator numbering,
      List<SqlNode> keys,
      List<SqlNode> order,
      SqlSelect select) {
    SqlParserPos at = count.getParserPosition();
    if (select.getQualify() != null) {
      throw unsupported("more than one of QUALIFY, DISTINCT ON and WITH TIES", count);
    }
    SqlWindow window =
        WindowSpecRewriter.create(
            Lists.transform(keys, key -> resolve(key, select)),
            Lists.transform(order, key -> resolve(key, select)),
            null,
            at);
    SqlNode number = SqlStdOperatorTable.OVER.createCall(at, numbering.createCall(at), window);
    select.setQualify(SqlStdOperatorTable.LESS_THAN_OR_EQUAL.createCall(at, number, count));
  }

  /** Replaces an alias or ordinal in a key with its expression, since a window accepts neither. */
  private SqlNode resolve(SqlNode key, SqlSelect select) {
    List<SqlNode> items = select.getSelectList();
    if (!SqlNodeFactory.stripDirection(key).equals(key)) {
      SqlCall direction = (SqlCall) key;
      return direction
          .getOperator()
          .createCall(key.getParserPosition(), resolve(direction.operand(0), select));
    } else if (key instanceof SqlNumericLiteral number && number.isInteger()) {
      int position = number.intValue(true);
      boolean resolvable =
          position >= 1
              && position <= items.size()
              && items.subList(0, position).stream()
                  .noneMatch(item -> item instanceof SqlIdentifier name && name.isStar());
      if (!resolvable) {
        throw unsupported("this position as a key of DISTINCT ON or WITH TIES", key);
      }
      return SqlUtil.stripAs(items.get(position - 1));
    }
    String name =
        key instanceof SqlIdentifier column && column.isSimple() ? column.getSimple() : null;
    return name == null
        ? key
        : Identifiers.matching(
                name, items, item -> Objects.toString(SqlValidatorUtil.alias(item), ""))
            .stream()
            .map(SqlUtil::stripAs)
            .findFirst()
            .orElse(key);
  }

  private DurocException unsupported(String what, SqlNode where) {
    return Diagnostic.unsupported(what).at(parsed.span(where)).toException();
  }
}
