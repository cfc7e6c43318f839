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

/** Rewrites whole query clauses, before {@link Desugarer} rewrites their expressions. */
final class QueryClauseRewriter {
  private final QueryText text;
  private final DistinctOnAndTiesRewriter qualifyRewriter;
  private final SelectItemNamer itemNames;

  QueryClauseRewriter(QueryText text) {
    this.text = text;
    this.qualifyRewriter = new DistinctOnAndTiesRewriter(text);
    this.itemNames = new SelectItemNamer(text);
  }

  /** Rewrites a call into the form that Calcite should see. A SELECT is modified in place. */
  SqlCall rewrite(SqlCall call) {
    if (call instanceof SqlWithItem item) {
      RecursiveCtes.prepare(item, text);
      SelectItemNamer.disambiguate(item.query);
    } else if (call instanceof SqlJoin join) {
      disambiguateColumns(join.getLeft());
      disambiguateColumns(join.getRight());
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
      disambiguateColumns(select.getFrom());
      WindowSpecRewriter.expandWindows(
          select, sort == null ? new SqlNodeList(SqlParserPos.ZERO) : sort.orderList);
      qualifyRewriter.distinctOn(select, sort == null ? List.of() : sort.orderList);
      itemNames.nameAfterFunctions(select);
    }
    return sort == null ? call : qualifyRewriter.withTies(sort, select);
  }

  private static void disambiguateColumns(@Nullable SqlNode table) {
    if (table instanceof SqlCall call && call.isA(EnumSet.of(SqlKind.AS, SqlKind.LATERAL))) {
      disambiguateColumns(call.operand(0));
    } else {
      SelectItemNamer.disambiguate(table);
    }
  }

  /** Names the columns of {@code (VALUES ...) v} column1, column2 and so on. */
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
