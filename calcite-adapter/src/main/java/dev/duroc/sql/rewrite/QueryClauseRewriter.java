package dev.duroc.sql.rewrite;

import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.parse.QueryText;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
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
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Rewrites whole clauses of queries, before {@link Desugarer} gets to their expressions. */
final class QueryClauseRewriter {
  private final QueryText text;
  private final DistinctOnAndTiesRewriter distinctOnAndTiesRewriter;
  private final SelectItemNamer itemNames;

  QueryClauseRewriter(QueryText text) {
    this.text = text;
    this.distinctOnAndTiesRewriter = new DistinctOnAndTiesRewriter(text);
    this.itemNames = new SelectItemNamer(text);
  }

  /** The call as Calcite should see it. A SELECT is changed in place. */
  SqlCall rewrite(SqlCall call) {
    if (call instanceof SqlWithItem item) {
      RecursiveCtes.prepare(item, text);
      SelectItemNamer.tellApart(item.query);
    } else if (call instanceof SqlJoin join) {
      tellColumnsApart(join.getLeft());
      tellColumnsApart(join.getRight());
    } else if (call.getKind() == SqlKind.AS
        && call.operandCount() == 2
        && call.operand(0).getKind() == SqlKind.VALUES) {
      return withColumnNames(call);
    }
    SqlOrderBy sort = call instanceof SqlOrderBy orderBy ? orderBy : null;
    SqlNode body =
        sort == null ? call : sort.query instanceof SqlWith with ? with.body : sort.query;
    SqlSelect select = body instanceof SqlSelect found ? found : null;
    if (select != null) {
      tellColumnsApart(select.getFrom());
      WindowSpecRewriter.spellOut(
          select, sort == null ? new SqlNodeList(SqlParserPos.ZERO) : sort.orderList);
      distinctOnAndTiesRewriter.distinctOn(select, sort == null ? List.of() : sort.orderList);
      itemNames.nameAfterFunctions(select);
    }
    return sort == null ? call : distinctOnAndTiesRewriter.withTies(sort, select);
  }

  private static void tellColumnsApart(@Nullable SqlNode table) {
    if (table instanceof SqlCall call && call.isA(EnumSet.of(SqlKind.AS, SqlKind.LATERAL))) {
      tellColumnsApart(call.operand(0));
    } else {
      SelectItemNamer.tellApart(table);
    }
  }

  /** The columns of {@code (VALUES ...) v} are column1, column2 and so on. */
  private static SqlCall withColumnNames(SqlCall alias) {
    SqlParserPos at = alias.getParserPosition();
    SqlCall row = alias.<SqlCall>operand(0).operand(0);
    List<SqlNode> names =
        IntStream.rangeClosed(1, row.operandCount())
            .<SqlNode>mapToObj(i -> new SqlIdentifier("column" + i, at))
            .toList();
    return alias.getOperator().createCall(at, RelNodes.concat(alias.getOperandList(), names));
  }
}
