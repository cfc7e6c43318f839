package dev.duroc.sql.rewrite;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COUNT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Rewrites a hypothetical-set aggregate, such as {@code RANK(5) WITHIN GROUP (ORDER BY x)}, as
 * counts of the rows that would sort before the given values.
 */
record HypotheticalSetRewriter(
    List<SqlNode> values, SqlNodeList order, SqlNode filter, SqlNodeFactory factory) {
  static boolean appliesTo(SqlCall call) {
    return call.getKind() == SqlKind.FILTER
        ? call.operand(0) instanceof SqlCall filtered && appliesTo(filtered)
        : call.getKind() == SqlKind.WITHIN_GROUP
            && call.<SqlCall>operand(0)
                .getOperator()
                .getName()
                .matches("(?i)(DENSE_|PERCENT_)?RANK|CUME_DIST");
  }

  static SqlNode rewrite(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    boolean filtered = call.getKind() == SqlKind.FILTER;
    SqlCall ordered = filtered ? call.operand(0) : call;
    SqlCall function = ordered.operand(0);
    SqlNodeList order = ordered.operand(1);
    String name = function.getOperator().getName().toUpperCase(Locale.ROOT);
    if (function.operandCount() != order.size()) {
      throw Diagnostic.error(ErrorCode.TYPE_MISMATCH, name + " takes one value for each sort key")
          .toException();
    } else if (SqlUtil.containsCall(
        function,
        part -> part.getOperandList().stream().anyMatch(SqlIdentifier.class::isInstance))) {
      throw Diagnostic.unsupported("a column as an argument of " + name + " WITHIN GROUP")
          .fix("use `" + name + "() OVER (…)`")
          .toException();
    }
    SqlNode filter = filtered ? call.operand(1) : SqlLiteral.createBoolean(true, at);
    return new HypotheticalSetRewriter(
            function.getOperandList(), order, filter, new SqlNodeFactory(at))
        .result(name);
  }

  private SqlNode result(String function) {
    SqlNode all = SqlLiteral.createBoolean(true, factory.at());
    return switch (function) {
      case "RANK" -> plusOne(count(precedes(0, false)));
      case "DENSE_RANK" -> plusOne(countDistinctKeys(precedes(0, false)));
      case "PERCENT_RANK" ->
          ratio(count(precedes(0, false)), factory.call("GREATEST", count(all), factory.number(1)));
      default -> ratio(plusOne(count(precedes(0, true))), plusOne(count(all)));
    };
  }

  /** Whether a row sorts before the values, by the keys from this index on. */
  private SqlNode precedes(int index, boolean orTies) {
    SqlParserPos at = factory.at();
    if (index == order.size()) {
      return SqlLiteral.createBoolean(orTies, at);
    }
    SqlNode item = order.get(index);
    SqlNode key = SqlNodeFactory.stripDirection(item);
    SqlNode value = values.get(index);
    boolean placesNulls =
        item.getKind() == SqlKind.NULLS_FIRST || item.getKind() == SqlKind.NULLS_LAST;
    SqlNode directed = placesNulls ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    boolean nullsFirst = placesNulls ? item.getKind() == SqlKind.NULLS_FIRST : descending;
    SqlNode byNull =
        AND.createCall(
            at,
            IS_NULL.createCall(at, nullsFirst ? key : value),
            IS_NOT_NULL.createCall(at, nullsFirst ? value : key));
    return OR.createCall(
        at,
        OR.createCall(
            at, (descending ? GREATER_THAN : LESS_THAN).createCall(at, key, value), byNull),
        AND.createCall(
            at, IS_NOT_DISTINCT_FROM.createCall(at, key, value), precedes(index + 1, orTies)));
  }

  private SqlNode count(SqlNode condition) {
    return COUNT.createCall(factory.at(), oneIf(condition));
  }

  /** Each key is wrapped in an array, so that a NULL counts as a value. */
  private SqlNode countDistinctKeys(SqlNode condition) {
    SqlParserPos at = factory.at();
    List<SqlNode> arguments = new ArrayList<>(List.of(oneIf(condition)));
    order.forEach(
        key ->
            arguments.add(
                SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(
                    at, SqlNodeFactory.stripDirection(key))));
    return COUNT.createCall(SqlSelectKeyword.DISTINCT.symbol(at), at, arguments);
  }

  private SqlNode oneIf(SqlNode condition) {
    return factory.caseWhen(
        List.of(AND.createCall(factory.at(), filter, condition)),
        List.of(factory.number(1)),
        SqlLiteral.createNull(factory.at()));
  }

  private SqlNode plusOne(SqlNode count) {
    return factory.call("+", count, factory.number(1));
  }

  private SqlNode ratio(SqlNode part, SqlNode whole) {
    return factory.call("/", factory.cast(part, SqlTypeName.DOUBLE), whole);
  }
}
