package dev.duroc.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.commons.lang3.StringUtils;

/**
 * Rewrites SQL's special syntax, such as {@code a + b}, {@code x::int} and {@code TRIM(LEADING
 * ...)}, as plain calls of {@link ScalarFunction}s and CAST, and refuses the syntax that cannot run
 * yet.
 */
final class Desugaring extends SqlShuttle {
  /** MySQL's and Hive's functions that are a case of EXTRACT, and their units. */
  private static final ImmutableMap<String, String> DATE_PARTS =
      ImmutableMap.<String, String>builder()
          .put("YEAR", "year")
          .put("QUARTER", "quarter")
          .put("MONTH", "month")
          .put("WEEKOFYEAR", "week")
          .put("WEEK", "week")
          .put("DAY", "day")
          .put("DAYOFMONTH", "day")
          .put("DAYOFYEAR", "doy")
          .put("DAYOFWEEK", "dow")
          .put("HOUR", "hour")
          .put("MINUTE", "minute")
          .put("SECOND", "second")
          .buildOrThrow();

  private final QueryText text;

  Desugaring(QueryText text) {
    this.text = text;
  }

  SqlNode apply(SqlNode query) {
    return requireNonNull(query.accept(this));
  }

  @Override
  public SqlNode visit(SqlCall written) {
    refuseUnsupported(written);
    SqlCall call = (SqlCall) requireNonNull(super.visit(Chains.balance(written)));
    List<SqlNode> operands = call.getOperandList();
    SqlParserPos at = call.getParserPosition();
    return switch (call.getKind()) {
      case PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX ->
          arithmetic(call.getOperator().getName(), at, operands);
      case OVER ->
          operands.get(0) instanceof SqlCall function && function.getKind() == SqlKind.FILTER
              ? call.getOperator().createCall(at, filterFirstArgument(function), operands.get(1))
              : call;
      case FILTER ->
          operands.get(0).getKind() == SqlKind.STRING_AGG ? filterFirstArgument(call) : call;
      case PLUS_PREFIX -> operands.get(0);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          RowComparisons.expand(call);
      case ITEM -> doubleColonCast(call);
      case LIKE -> like(call);
      case RLIKE, POSIX_REGEX_CASE_SENSITIVE, POSIX_REGEX_CASE_INSENSITIVE -> regex(call);
      case TRIM -> trim(call);
      case EXTRACT -> call("EXTRACT", at, List.of(unit(operands.get(0)), operands.get(1)));
      case POSITION -> operands.size() == 2 ? call("STRPOS", at, Lists.reverse(operands)) : call;
      case FLOOR, CEIL -> floorOrCeil(call);
      case JDBC_FN -> byName(escapedName(call), call);
      default ->
          call instanceof SqlBasicCall
              ? byName(call.getOperator().getName().toUpperCase(Locale.ROOT), call)
              : call;
    };
  }

  private void refuseUnsupported(SqlCall call) {
    Diagnostic refusal =
        switch (call.getKind()) {
          case WITH_ITEM ->
              ((SqlWithItem) call).recursive.booleanValue()
                  ? Diagnostic.unsupported("WITH RECURSIVE")
                  : null;
          case MATCH_RECOGNIZE, TABLESAMPLE, UNNEST, WITHIN_GROUP ->
              Diagnostic.unsupported(call.getOperator().getName());
          case BITXOR -> Diagnostic.unsupported("`^`").fix("for a power, write `POWER(x, y)`");
          default -> null;
        };
    if (refusal != null) {
      throw refusal.at(text.span(call)).toException();
    }
  }

  /**
   * Calcite binds {@code ||} as tightly as {@code *}, and PostgreSQL more loosely than {@code +}.
   */
  private SqlNode arithmetic(String operator, SqlParserPos at, List<SqlNode> operands) {
    for (int side = 0; operands.size() == 2 && side < 2; side++) {
      if (operands.get(side) instanceof SqlCall concatenation
          && concatenation.getOperator().getName().equals("||")
          && !text.isInParentheses(concatenation)) {
        List<SqlNode> inner = new ArrayList<>(operands);
        List<SqlNode> outer = new ArrayList<>(concatenation.getOperandList());
        inner.set(side, outer.get(1 - side));
        outer.set(1 - side, arithmetic(operator, SqlParserPos.sum(inner), inner));
        return call("||", at, outer);
      }
    }
    return call(operator, at, operands);
  }

  /**
   * Calcite takes no FILTER in a window, nor beside STRING_AGG's ORDER BY. Aggregates skip NULL, so
   * {@code f(x) FILTER (WHERE c)} is {@code f(CASE WHEN c THEN x END)}.
   */
  private static SqlNode filterFirstArgument(SqlCall filter) {
    SqlParserPos at = filter.getParserPosition();
    if (!(filter.operand(0) instanceof SqlCall function) || function.operandCount() == 0) {
      return filter;
    }
    List<SqlNode> arguments = new ArrayList<>(function.getOperandList());
    boolean star = arguments.get(0) instanceof SqlIdentifier name && name.isStar();
    SqlNode value = star ? SqlLiteral.createExactNumeric("1", at) : arguments.get(0);
    SqlNode condition = filter.operand(1);
    arguments.set(
        0,
        new SqlCase(
            at, null, SqlNodeList.of(condition), SqlNodeList.of(value), SqlLiteral.createNull(at)));
    return function.getOperator().createCall(function.getFunctionQuantifier(), at, arguments);
  }

  /** Undoes what {@link Respelling} makes of {@code x::type}. */
  private static SqlNode doubleColonCast(SqlCall item) {
    return item.operand(1) instanceof SqlCall cast && SqlUtil.isNullLiteral(cast, true)
        ? SqlStdOperatorTable.CAST.createCall(
            item.getParserPosition(), item.operand(0), cast.operand(1))
        : item;
  }

  /** The function that JDBC's {@code {fn NAME(...)}} stands for. */
  private static String escapedName(SqlCall escape) {
    String name = StringUtils.substringBetween(escape.getOperator().getName(), "{fn ", "}");
    return switch (name) {
      case "LOG" -> "LN";
      case "CONCAT" -> "||";
      default -> name;
    };
  }

  private static SqlNode byName(String name, SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    SqlParserPos at = call.getParserPosition();
    String unit = DATE_PARTS.get(name);
    if (unit != null && operands.size() == 1) {
      SqlNode part = call("EXTRACT", at, List.of(string(unit, at), operands.get(0)));
      SqlNode number = cast(call("TRUNC", at, List.of(part)), SqlTypeName.INTEGER, at);
      return unit.equals("dow")
          ? call("+", at, List.of(number, SqlLiteral.createExactNumeric("1", at)))
          : number;
    } else if ((name.equals("DATE") || name.equals("TO_DATE")) && operands.size() == 1) {
      return cast(operands.get(0), SqlTypeName.DATE, at);
    } else if (name.equals("LOCATE") && operands.size() == 2) {
      return call("STRPOS", at, Lists.reverse(operands));
    } else if (name.equals("IF") && operands.size() == 3) {
      return new SqlCase(
          at,
          null,
          SqlNodeList.of(operands.get(0)),
          SqlNodeList.of(operands.get(1)),
          operands.get(2));
    }
    return ScalarFunction.find(name).isPresent() && call.getFunctionQuantifier() == null
        ? call(name, at, operands)
        : call;
  }

  private static SqlNode like(SqlCall call) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    SqlParserPos at = call.getParserPosition();
    SqlNode escape = call.operandCount() > 2 ? call.operand(2) : string("\\", at);
    List<SqlNode> operands = List.of(call.operand(0), call.operand(1), escape);
    return negated(call, call(operator.isCaseSensitive() ? "LIKE" : "ILIKE", at, operands));
  }

  private static SqlNode regex(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    SqlNode flags = string(call.getKind() == SqlKind.POSIX_REGEX_CASE_INSENSITIVE ? "i" : "", at);
    return negated(call, call("REGEXP_LIKE", at, List.of(call.operand(0), call.operand(1), flags)));
  }

  private static SqlNode negated(SqlCall written, SqlNode test) {
    String name = written.getOperator().getName();
    return name.startsWith("NOT ") || name.startsWith("NEGATED ")
        ? SqlStdOperatorTable.NOT.createCall(written.getParserPosition(), test)
        : test;
  }

  private static SqlNode trim(SqlCall call) {
    SqlTrimFunction.Flag side = call.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class);
    String name =
        switch (side) {
          case BOTH -> "BTRIM";
          case LEADING -> "LTRIM";
          case TRAILING -> "RTRIM";
        };
    return call(name, call.getParserPosition(), List.of(call.operand(2), call.operand(1)));
  }

  private static SqlNode floorOrCeil(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    return call.operandCount() == 2 && call.getKind() == SqlKind.FLOOR
        ? call("DATE_TRUNC", at, List.of(unit(call.operand(1)), call.operand(0)))
        : call(call.getKind().name(), at, call.getOperandList());
  }

  private static SqlNode unit(SqlNode written) {
    SqlIntervalQualifier unit = (SqlIntervalQualifier) written;
    String name = Objects.requireNonNullElse(unit.timeFrameName, unit.getStartUnit().name());
    return string(name.toLowerCase(Locale.ROOT), written.getParserPosition());
  }

  private static SqlNode cast(SqlNode operand, SqlTypeName type, SqlParserPos at) {
    return SqlStdOperatorTable.CAST.createCall(
        at, operand, new SqlDataTypeSpec(new SqlBasicTypeNameSpec(type, at), at));
  }

  private static SqlNode string(String value, SqlParserPos at) {
    return SqlLiteral.createCharString(value, at);
  }

  private static SqlNode call(String function, SqlParserPos at, List<SqlNode> operands) {
    return ScalarFunction.named(function).createCall(at, operands);
  }
}
