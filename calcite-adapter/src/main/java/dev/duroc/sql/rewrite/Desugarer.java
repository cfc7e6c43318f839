package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.dialect.Dialect;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.function.ScalarFunction;
import dev.duroc.sql.macro.MacroExpander;
import dev.duroc.sqlparser.tree.Marker;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;

/**
 * Rewrites special SQL syntax, such as {@code a + b}, LIKE and DISTINCT ON, as plain calls to
 * {@link ScalarFunction}s and as the clauses that Calcite knows.
 */
public final class Desugarer extends SqlShuttle {
  private final ParsedSql parsed;
  private final QueryClauseRewriter queries;
  private final UnaryOperator<SqlIdentifier> tableNames;
  private final Set<String> defaultAliases = new HashSet<>();
  private final MacroExpander macros;
  private final DialectCallRewriter dialectCalls;
  private int repeatedAliases;

  /**
   * Creates the desugarer for one query.
   *
   * @param tableNames gives each table's name as the catalog knows it, and keeps any other name
   * @param hasDual whether the user has a table named {@code dual}
   */
  public Desugarer(
      ParsedSql parsed, UnaryOperator<SqlIdentifier> tableNames, BooleanSupplier hasDual) {
    this.parsed = parsed;
    this.queries = new QueryClauseRewriter(parsed, hasDual);
    this.tableNames = tableNames;
    this.macros = new MacroExpander(parsed.span().dialect(), Desugarer::step);
    this.dialectCalls = new DialectCallRewriter(macros, this::apply, Desugarer::step);
  }

  /** The dialect's macros, some of which the validator expands. */
  public MacroExpander macros() {
    return macros;
  }

  public SqlNode apply(SqlNode query) {
    return requireNonNull(query.accept(this));
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    return tableNames.apply(name);
  }

  @Override
  public SqlNode visit(SqlCall original) {
    Cancellation.check();
    try {
      if (Marker.TABLE_FUNCTION.matches(SqlUtil.stripAs(original))) {
        return SetReturningFunctions.inFrom(original, this::apply, this::defaultAlias);
      }
      Dialect dialect = parsed.span().dialect();
      if (HypotheticalSetRewriter.appliesTo(original)) {
        return apply(HypotheticalSetRewriter.rewrite(original));
      } else if (Marker.FIRST_ROW.matches(original)) {
        return apply(DialectClauseRewriter.firstRow(original.operand(0), dialect));
      } else if (Marker.OUTER.matches(original)) {
        throw OuterMarkRewriter.error("`(+)` can only be in WHERE");
      } else if (!dialect.isDefault() && DialectCallRewriter.appliesTo(original)) {
        return dialectCalls.rewrite(original);
      }
      SqlCall call = (SqlCall) requireNonNull(super.visit(queries.rewrite(original)));
      if (!dialect.isDefault()) {
        dialectCalls.convertOperands(call);
      }
      return step(call);
    } catch (DurocException e) {
      throw e.orAt(parsed.span(original));
    }
  }

  /** Desugars one call, whose operands are done. */
  private static SqlNode step(SqlCall call) {
    return AggregateCallRewriter.normalize(call).orElseGet(() -> desugar(call));
  }

  /** A function is its own table's name. Unlike in PostgreSQL, it may be used twice. */
  private String defaultAlias(String function) {
    return defaultAliases.add(function)
        ? function
        : SelectItemNamer.uniqueName(function, repeatedAliases++);
  }

  private static SqlNode desugar(SqlCall call) {
    ConditionRewriter.castLiterals(call);
    return switch (call.getKind()) {
      case CASE -> searchedCase((SqlCase) call);

      case OVERLAPS -> overlaps(call);
      case SOME, ALL -> QuantifierRewriter.comparison(call);
      case IS_NULL, IS_NOT_NULL -> RowComparisonRewriter.expandNullTest(call);
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          RowComparisonRewriter.expand(call);
      case ITEM -> FunctionMacroExpander.refuseHiveSubscript(call);
      case ARRAY_QUERY_CONSTRUCTOR -> arrayOfQuery(call);
      case ROLLUP, CUBE -> GroupingSetExpander.keepRepeatedSets(call);
      default ->
          call.getOperator() instanceof SqlUnresolvedFunction
              ? QuantifierRewriter.operator(call, Desugarer::function)
              : call;
    };
  }

  private static SqlNode function(SqlCall call) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    if (ArgumentRewriter.appliesTo(name, call)) {
      return ArgumentRewriter.rewrite(name, call);
    } else if (name.matches("(NOT )?(I?LIKE|RLIKE|SIMILAR TO)")) {
      return like(name, call);
    } else if (name.matches("!?~~\\*?")) {
      // This is how pg_dump writes LIKE in a view.
      return like(
          (name.startsWith("!") ? "NOT " : "") + (name.endsWith("*") ? "ILIKE" : "LIKE"), call);
    } else if (name.equals("NTILE") && call.operandCount() == 1) {
      call.setOperand(0, RowCountFolder.integerLiteral(call.operand(0)));
    } else if (!name.matches("[\\p{L}_$].*") && FunctionRegistry.find(name).isEmpty()) {
      throw Diagnostic.unsupported("the operator `" + name + "`").toException();
    }
    return SetReturningFunctions.inSelect(call)
        .orElseGet(() -> FunctionMacroExpander.expand(name, call));
  }

  private static SqlNode like(String name, SqlCall call) {
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    List<SqlNode> operands = new ArrayList<>(call.getOperandList());
    if (operands.size() == 2 && !name.endsWith("RLIKE")) {
      operands.add(factory.string("\\"));
    }
    SqlNode match = factory.call(name.replace("NOT ", ""), operands);
    return name.startsWith("NOT ")
        ? SqlStdOperatorTable.NOT.createCall(factory.at(), match)
        : match;
  }

  private static SqlNode searchedCase(SqlCase choice) {
    return SqlCase.createSwitched(
        choice.getParserPosition(),
        choice.getValueOperand(),
        choice.getWhenOperands(),
        choice.getThenOperands(),
        choice.getElseOperand());
  }

  /** Calcite makes an array only of a plain SELECT. */
  private static SqlNode arrayOfQuery(SqlCall array) {
    SqlNode query = array.operand(0);
    SqlOrderBy sort = query instanceof SqlOrderBy orderBy ? orderBy : null;
    SqlNode body = sort == null ? query : sort.query;
    SqlParserPos at = array.getParserPosition();
    if (body instanceof SqlWith with) {
      SqlNode inner =
          sort == null
              ? with.body
              : new SqlOrderBy(at, with.body, sort.orderList, sort.offset, sort.fetch);
      return new SqlWith(
          at,
          with.withList,
          new SqlNodeFactory(at)
              .select(arrayOfQuery(array.getOperator().createCall(at, inner)), null));
    }
    return body instanceof SqlSelect || sort != null
        ? array
        : array
            .getOperator()
            .createCall(at, new SqlNodeFactory(at).select(SqlIdentifier.star(at), query));
  }

  /** {@code (a, b) OVERLAPS (c, d)}. */
  private static SqlNode overlaps(SqlCall call) {
    SqlNodeFactory factory = new SqlNodeFactory(call.getParserPosition());
    List<SqlNode> bounds = new ArrayList<>();
    for (SqlNode side : call.getOperandList()) {
      if (side instanceof SqlCall period
          && period.getKind() == SqlKind.ROW
          && period.operandCount() > 0) {
        bounds.add(period.operand(0));
        bounds.add(factory.call("$PERIOD_END", period.getOperandList()));
      }
    }
    return factory.call("OVERLAPS", bounds);
  }
}
