package dev.duroc.sql.rewrite;

import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Rewrites whole query clauses, before {@link Desugarer} rewrites their expressions. */
final class QueryClauseRewriter {
  private final ParsedSql parsed;
  private final DistinctOnAndTiesRewriter qualifyRewriter;
  private final SelectItemNamer itemNames;
  private BooleanSupplier hasDual;

  QueryClauseRewriter(ParsedSql parsed, BooleanSupplier hasDual) {
    this.parsed = parsed;
    this.hasDual = hasDual;
    this.qualifyRewriter = new DistinctOnAndTiesRewriter(parsed);
    this.itemNames = new SelectItemNamer(parsed);
  }

  /** Rewrites a call into the form that Calcite should see. A SELECT is modified in place. */
  SqlCall rewrite(SqlCall call) {
    if (call instanceof SqlWith queries) {
      WithNames.respell(queries);
      if (queries.withList.stream()
          .anyMatch(item -> ((SqlWithItem) item).name.getSimple().equalsIgnoreCase("dual"))) {
        hasDual = () -> true;
      }
    } else if (call instanceof SqlWithItem item) {
      RecursiveCtes.prepare(item, parsed);
      SelectItemNamer.disambiguate(item.query);
    } else if (call instanceof SqlJoin join) {
      disambiguateColumns(join.getLeft());
      disambiguateColumns(join.getRight());
    }
    SqlOrderBy sort = call instanceof SqlOrderBy orderBy ? orderBy : null;
    SqlNode body =
        sort == null ? call : sort.query instanceof SqlWith with ? with.body : sort.query;
    SqlSelect select = body instanceof SqlSelect found ? found : null;
    if (select != null) {
      DialectClauseRewriter.replaceDual(select, hasDual);
      DialectClauseRewriter.rewrite(
          select, sort == null ? new ArrayList<>() : sort.orderList, parsed.span().dialect());
      supplyFrom(select);
      GroupingSetExpander.refuseTwinKeys(select);
      disambiguateColumns(select.getFrom());
      WindowSpecRewriter.expandWindows(
          select, sort == null ? new SqlNodeList(SqlParserPos.ZERO) : sort.orderList);
      qualifyRewriter.distinctOn(select, sort == null ? List.of() : sort.orderList);
      itemNames.nameAfterFunctions(select);
    }
    return sort == null ? call : foldRowCounts((SqlOrderBy) qualifyRewriter.withTies(sort, select));
  }

  private static void disambiguateColumns(@Nullable SqlNode table) {
    if (table instanceof SqlCall call && call.isA(EnumSet.of(SqlKind.AS, SqlKind.LATERAL))) {
      disambiguateColumns(call.operand(0));
    } else {
      SelectItemNamer.disambiguate(table);
    }
  }

  private SqlCall foldRowCounts(SqlOrderBy sort) {
    return new SqlOrderBy(
        sort.getParserPosition(),
        sort.query,
        sort.orderList,
        RowCountFolder.fold(sort.offset, parsed),
        RowCountFolder.fold(sort.fetch, parsed));
  }

  /** Calcite filters and groups only the rows of a FROM clause. */
  private static void supplyFrom(SqlSelect select) {
    if (select.getFrom() == null
        && (select.hasWhere() || select.getGroup() != null || select.getHaving() != null)) {
      SqlParserPos at = select.getParserPosition();
      SqlNode row = SqlStdOperatorTable.ROW.createCall(at, new SqlNodeFactory(at).number(1));
      select.setFrom(
          SqlStdOperatorTable.AS.createCall(
              at,
              SqlStdOperatorTable.VALUES.createCall(at, row),
              new SqlIdentifier("no table", at)));
    }
  }
}
