package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.ArrayOperators;
import dev.duroc.sql.function.ScalarFunction;
import dev.duroc.sql.parse.QueryText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.commons.lang3.StringUtils;

/**
 * Rewrites special SQL syntax, such as {@code a + b}, {@code x::int} and {@code TRIM(LEADING ...)},
 * as plain calls to {@link ScalarFunction}s and CAST, and rejects unsupported syntax.
 */
public final class Desugarer extends SqlShuttle {
  private final QueryText text;
  private final QueryClauseRewriter queries;

  public Desugarer(QueryText text) {
    this.text = text;
    this.queries = new QueryClauseRewriter(text);
  }

  public SqlNode apply(SqlNode query) {
    return requireNonNull(query.accept(this));
  }

  @Override
  public SqlNode visit(SqlLiteral literal) {
    return literal instanceof SqlIntervalLiteral interval
        ? IntervalRewriter.literal(interval)
        : literal;
  }

  @Override
  public SqlNode visit(SqlCall original) {
    rejectUnsupported(original);
    if (OperatorPrecedenceRewriter.isChain(original)) {
      return OperatorPrecedenceRewriter.regroup(original, text, this::apply);
    }
    IntervalRewriter.castSeriesStep(original);
    SqlCall call =
        (SqlCall)
            requireNonNull(
                super.visit(
                    BooleanChainBalancer.balance(
                        queries.rewrite(AtTimeZoneRewriter.rewrite(original)))));
    return AggregateCallRewriter.normalize(call).orElseGet(() -> desugar(call));
  }

  private SqlNode desugar(SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    SqlParserPos at = call.getParserPosition();
    return switch (call.getKind()) {
      case MINUS_PREFIX -> call("-", at, operands);
      case CAST ->
          operands.get(1) instanceof SqlIntervalQualifier
              ? new SqlNodeFactory(at).toInterval(operands.get(0))
              : call;
      case INTERVAL -> IntervalRewriter.mysqlInterval(call);
      case OVERLAPS -> overlaps(call);
      case TIMESTAMP_ADD -> withUnit("TIMESTAMPADD", call);
      case TIMESTAMP_DIFF -> withUnit("TIMESTAMPDIFF", call);
      case SOME, ALL -> quantified(call);
      case PLUS_PREFIX -> operands.get(0);
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          RowComparisonRewriter.expand(call);
      case ITEM -> FunctionMacroExpander.applyHiveIndexBase(doubleColonCast(call));
      case LIKE, SIMILAR -> like(call);
      case RLIKE, POSIX_REGEX_CASE_SENSITIVE, POSIX_REGEX_CASE_INSENSITIVE -> regex(call);
      case TRIM -> trim(call);
      case EXTRACT -> call("EXTRACT", at, List.of(unit(operands.get(0)), operands.get(1)));
      case POSITION ->
          operands.size() == 2
              ? call("STRPOS", at, Lists.reverse(operands))
              : call("LOCATE", at, operands);
      case FLOOR, CEIL -> floorOrCeil(call);
      case JDBC_FN ->
          escapedName(call).startsWith("TIMESTAMP")
              ? withUnit(escapedName(call), call)
              : FunctionMacroExpander.expand(escapedName(call), call);
      default ->
          call instanceof SqlBasicCall
              ? FunctionMacroExpander.expand(
                  call.getOperator().getName().toUpperCase(Locale.ROOT), call)
              : call;
    };
  }

  private void rejectUnsupported(SqlCall call) {
    if (call.isA(EnumSet.of(SqlKind.MATCH_RECOGNIZE, SqlKind.TABLESAMPLE))) {
      throw Diagnostic.unsupported(call.getOperator().getName()).at(text.span(call)).toException();
    }
  }

  /** Rewrites {@code x = ANY (array)}, which parses as a comparison with a list of one value. */
  private static SqlNode quantified(SqlCall call) {
    if (!(call.operand(1) instanceof SqlNodeList values) || values.size() != 1) {
      return call;
    }
    SqlParserPos at = call.getParserPosition();
    SqlKind original = ((SqlQuantifyOperator) call.getOperator()).comparisonKind;
    boolean all = call.getKind() == SqlKind.ALL;
    SqlNode any =
        ArrayOperators.ANY.createCall(
            at,
            call.operand(0),
            values.get(0),
            string((all ? original.negateNullSafe() : original).name(), at));
    return all ? SqlStdOperatorTable.NOT.createCall(at, any) : any;
  }

  /** Turns the subscript that {@code TokenRewriter} substitutes for {@code x::type} into a cast. */
  private static SqlNode doubleColonCast(SqlCall item) {
    return item.operand(1) instanceof SqlCall cast && SqlUtil.isNullLiteral(cast, true)
        ? SqlStdOperatorTable.CAST.createCall(
            item.getParserPosition(), item.operand(0), cast.operand(1))
        : item;
  }

  /** The name of the function that the JDBC escape {@code {fn NAME(...)}} calls. */
  private static String escapedName(SqlCall escape) {
    String name = StringUtils.substringBetween(escape.getOperator().getName(), "{fn ", "}");
    return switch (name) {
      case "LOG" -> "LN";
      case "CONCAT" -> "||";
      default -> name;
    };
  }

  /** {@code x LIKE ANY (ARRAY[a, b])} is {@code x LIKE a OR x LIKE b}. */
  private SqlNode like(SqlCall call) {
    if (!(call.operand(1) instanceof SqlCall quantified)
        || !quantified.getOperator().getName().matches("\\$(ANY|ALL)")) {
      return like(call, call.operand(1));
    }
    List<SqlNode> patterns = quantified.getOperandList();
    if (patterns.size() == 1 && patterns.get(0).getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      patterns = ((SqlCall) patterns.get(0)).getOperandList();
    } else if (patterns.size() < 2) {
      throw Diagnostic.unsupported("ANY or ALL of patterns that are not listed")
          .at(text.span(quantified))
          .fix("write `LIKE ANY (ARRAY['a%', 'b%'])`, or use EXISTS")
          .toException();
    }
    SqlOperator connective =
        quantified.getOperator().getName().equals("$ALL")
            ? SqlStdOperatorTable.AND
            : SqlStdOperatorTable.OR;
    return BooleanChainBalancer.join(
        connective, patterns.stream().map(pattern -> like(call, pattern)).toList());
  }

  private static SqlNode like(SqlCall call, SqlNode pattern) {
    SqlParserPos at = call.getParserPosition();
    SqlNode escape = call.operandCount() > 2 ? call.operand(2) : string("\\", at);
    String name = call.getOperator().getName().replace("NOT ", "");
    return negated(call, call(name, at, List.of(call.operand(0), pattern, escape)));
  }

  /** {@code (a, b) OVERLAPS (c, d)}. */
  private static SqlNode overlaps(SqlCall call) {
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    List<SqlNode> bounds = new ArrayList<>();
    for (SqlNode side : call.getOperandList()) {
      if (side instanceof SqlCall period && period.getKind() == SqlKind.ROW) {
        bounds.add(period.operand(0));
        bounds.add(factory.call("$PERIOD_END", period.getOperandList()));
      }
    }
    return factory.call("OVERLAPS", bounds);
  }

  /** {@code TIMESTAMPDIFF(DAY, a, b)}. */
  private static SqlNode withUnit(String name, SqlCall call) {
    List<SqlNode> operands =
        Lists.transform(
            call.getOperandList(),
            operand -> operand instanceof SqlIntervalQualifier ? unit(operand) : operand);
    return call(name, call.getParserPosition(), List.copyOf(operands));
  }

  private static SqlNode regex(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    String name =
        call.getKind() == SqlKind.RLIKE
            ? "RLIKE"
            : call.getKind() == SqlKind.POSIX_REGEX_CASE_INSENSITIVE ? "~*" : "~";
    return negated(call, call(name, at, List.of(call.operand(0), call.operand(1))));
  }

  private static SqlNode negated(SqlCall original, SqlNode predicate) {
    String name = original.getOperator().getName();
    return name.startsWith("NOT ") || name.startsWith("NEGATED ")
        ? SqlStdOperatorTable.NOT.createCall(original.getParserPosition(), predicate)
        : predicate;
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

  private static SqlNode unit(SqlNode original) {
    return string(
        IntervalRewriter.unitName((SqlIntervalQualifier) original), original.getParserPosition());
  }

  private static SqlNode string(String value, SqlParserPos at) {
    return SqlLiteral.createCharString(value, at);
  }

  private static SqlNode call(String function, SqlParserPos at, List<SqlNode> operands) {
    return ScalarFunction.named(function).createCall(at, operands);
  }
}
