package dev.duroc.sql.rewrite;

import static dev.duroc.help.FunctionDoc.help;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Dialect;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import dev.duroc.sql.macro.MacroTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Normalises the many syntaxes of aggregate calls to {@code f(arguments)}, with any ordering in
 * WITHIN GROUP.
 */
public final class AggregateCallRewriter {
  private AggregateCallRewriter() {}

  /** Help for the aggregates that exist only as rewrites to other aggregates. */
  public static Multimap<FunctionCategory, FunctionDoc> functions() {
    return ImmutableListMultimap.<FunctionCategory, FunctionDoc>builder()
        .putAll(
            FunctionCategory.AGGREGATES,
            help("COUNT_IF(condition)", "How many rows meet the condition.", "COUNT_IF(n > 1)", "2")
                .withSynonyms("COUNTIF"),
            help(
                "GROUP_CONCAT(text [ORDER BY key] [SEPARATOR text])",
                "The strings joined, with commas by default.",
                "GROUP_CONCAT(s ORDER BY s DESC)",
                "c,b,a"),
            help(
                "COLLECT_SET(value)",
                "An array of the distinct values.",
                "COLLECT_SET(n)",
                "{1,3}"),
            help("MEDIAN(number)", "The middle value.", "MEDIAN(n)", "3"),
            help(
                    "PERCENTILE(number, fraction)",
                    "The percentile, interpolated between two values if necessary.",
                    "PERCENTILE(n, 0.25)",
                    "2")
                .withSynonyms("QUANTILE_CONT"))
        .putAll(
            FunctionCategory.STATISTICS,
            help("REGR_COUNT(y, x)", "How many rows have both values.", "REGR_COUNT(y, x)", "3"))
        .build();
  }

  /**
   * Whether a function of the default dialect, which may still be unresolved, is an aggregate or a
   * window function.
   */
  static boolean isAggregate(SqlOperator function) {
    return function.isAggregator()
        || (function instanceof SqlUnresolvedFunction
            && Names.AGGREGATES.contains(function.getName().toUpperCase(Locale.ROOT)));
  }

  /** Whether a call that is still in its dialect is of an aggregate. */
  static boolean isAggregate(SqlCall call, Dialect dialect) {
    return MacroTable.of(dialect)
        .bodies(call)
        .anyMatch(body -> SqlUtil.containsCall(body, part -> isAggregate(part.getOperator())));
  }

  /** A lazy holder, since only other dialects need these names. */
  private static final class Names {
    static final ImmutableSet<String> AGGREGATES =
        Stream.concat(
                Stream.concat(
                        functions().values().stream(), ReducibleAggregate.help().values().stream())
                    .flatMap(doc -> doc.names().stream()),
                SqlStdOperatorTable.instance().getOperatorList().stream()
                    .filter(SqlOperator::isAggregator)
                    .map(SqlOperator::getName))
            .collect(ImmutableSet.toImmutableSet());
  }

  /** The normal form of a call, if it is an aggregate call that has alternative forms. */
  static Optional<SqlNode> normalize(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    List<SqlNode> operands = call.getOperandList();
    if (call.getKind() == SqlKind.WITHIN_GROUP) {
      return Optional.of(withinGroup(call));
    } else if (call.getKind() == SqlKind.OVER
        && operands.get(0) instanceof SqlCall function
        && function.getKind() == SqlKind.FILTER) {
      return Optional.of(
          call.getOperator().createCall(at, filterFirstArgument(function), operands.get(1)));
    } else if (!(call.getOperator() instanceof SqlFunction)) {
      return Optional.empty();
    }
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    SqlLiteral distinct = call.getFunctionQuantifier();
    return Optional.ofNullable(
        switch (name) {
          case "STRING_AGG", "GROUP_CONCAT", "LISTAGG" ->
              aggregate(ListAggregate.STRING_AGG, distinct, textAndSeparator(call), at);
          case "ARRAY_AGG" -> aggregate(ListAggregate.ARRAY_AGG, distinct, operands, at);
          case "COLLECT_SET" ->
              aggregate(
                  ListAggregate.COLLECT_LIST, SqlSelectKeyword.DISTINCT.symbol(at), operands, at);
          case "MEDIAN" ->
              aggregate(
                  ListAggregate.PERCENTILE_CONT,
                  distinct,
                  RelNodes.concat(operands, List.of(SqlLiteral.createExactNumeric("0.5", at))),
                  at);
          case "PERCENTILE", "QUANTILE_CONT" ->
              aggregate(ListAggregate.PERCENTILE_CONT, distinct, operands, at);
          case "ARG_MIN" -> aggregate(ListAggregate.MIN_BY, distinct, operands, at);
          case "ARG_MAX" -> aggregate(ListAggregate.MAX_BY, distinct, operands, at);
          case "REGR_COUNT" -> SqlStdOperatorTable.COUNT.createCall(at, operands);
          case "COUNT_IF", "COUNTIF" ->
              operands.size() == 1
                  ? SqlStdOperatorTable.COUNT.createCall(at, onlyIf(operands.get(0), one(at)))
                  : null;
          default ->
              ReducibleAggregate.find(name)
                  .map(function -> function.createCall(distinct, at, operands))
                  .orElse(null);
        });
  }

  private static List<SqlNode> textAndSeparator(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    List<SqlNode> arguments = new ArrayList<>(call.getOperandList());
    if (arguments.size() == 1) {
      arguments.add(SqlLiteral.createCharString(",", at));
    }
    if (!arguments.isEmpty()) {
      arguments.set(0, new SqlNodeFactory(at).cast(arguments.get(0), SqlTypeName.VARCHAR));
    }
    return arguments;
  }

  private static SqlNode aggregate(
      ListAggregate function,
      @Nullable SqlLiteral distinct,
      List<SqlNode> arguments,
      SqlParserPos at) {
    return function.operator().createCall(distinct, at, arguments);
  }

  /** Normalises WITHIN GROUP. A percentile or mode takes the sort keys as its input values. */
  private static SqlNode withinGroup(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    SqlCall function = call.operand(0);
    SqlNodeList order = call.operand(1);
    if (function.getOperator().getName().matches("(?i)COUNT|SUM|AVG|MIN|MAX")) {
      return function;
    }
    if (!(function.getOperator() instanceof ReducibleAggregate named
        && named.definition() instanceof ListAggregate list
        && list.sortsValues())) {
      return call;
    }
    List<SqlNode> values = Lists.transform(order, SqlNodeFactory::stripDirection);
    return call.getOperator()
        .createCall(
            at, named.createCall(at, RelNodes.concat(values, function.getOperandList())), order);
  }

  /**
   * Calcite does not accept FILTER in a window. Aggregates skip NULL, so {@code f(x) FILTER (WHERE
   * c)} becomes {@code f(CASE WHEN c THEN x END)}.
   */
  private static SqlNode filterFirstArgument(SqlCall filter) {
    SqlParserPos at = filter.getParserPosition();
    if (!(filter.operand(0) instanceof SqlCall function) || function.operandCount() == 0) {
      return filter;
    } else if (function.getOperator() instanceof ReducibleAggregate named
        && named.definition() instanceof ListAggregate list
        && !list.skipsNulls()) {
      throw Diagnostic.unsupported("FILTER on " + list + " in a window").toException();
    }
    List<SqlNode> arguments = new ArrayList<>(function.getOperandList());
    boolean star = arguments.get(0) instanceof SqlIdentifier name && name.isStar();
    arguments.set(0, onlyIf(filter.operand(1), star ? one(at) : arguments.get(0)));
    return function.getOperator().createCall(function.getFunctionQuantifier(), at, arguments);
  }

  private static SqlNode onlyIf(SqlNode condition, SqlNode value) {
    SqlParserPos at = condition.getParserPosition();
    return new SqlCase(
        at, null, SqlNodeList.of(condition), SqlNodeList.of(value), SqlLiteral.createNull(at));
  }

  private static SqlNode one(SqlParserPos at) {
    return SqlLiteral.createExactNumeric("1", at);
  }
}
