package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.call;
import static dev.duroc.sqlparser.NodeFactory.integer;
import static dev.duroc.sqlparser.NodeFactory.token;
import static dev.duroc.sqlparser.NodeFactory.upperCase;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Collation;
import dev.duroc.dialect.Feature;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ArithmeticContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AtTimeZoneContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.BetweenContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CollateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ComparatorContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ComparisonContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DialectPrefixContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DoubleColonCastContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.EscapedPatternContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExclusiveOrContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FieldContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InfixOperationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IsDistinctContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IsJsonContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IsSameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LikeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LikeOperatorContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LogicalContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NotContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OperatorContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OuterMarkContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OverlapsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PrefixOperationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PrimaryValueContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QuantifiedComparisonContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QuantifiedContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QuantifiedLikeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QuantifiedOperationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SignContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SubscriptContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValueContext;
import dev.duroc.sqlparser.tree.Marker;
import dev.duroc.sqlparser.tree.StatementIndex;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Builds conditions and operators. Logic and comparisons become Calcite's operators, and any other
 * operator becomes a call of the function with the operator's name.
 */
final class ExpressionBuilder extends SqlBaseBaseVisitor<SqlNode> {
  private final NodeFactory nodes;

  ExpressionBuilder(NodeFactory nodes) {
    this.nodes = nodes;
  }

  @Override
  public SqlNode visitPrimaryValue(PrimaryValueContext value) {
    return value.primary().accept(new PrimaryBuilder(nodes));
  }

  @Override
  public SqlNode visitLogical(LogicalContext chain) {
    Deque<SqlNode> operands = new ArrayDeque<>();
    ExpressionContext rest = chain;
    while (rest instanceof LogicalContext link && link.op.getType() == chain.op.getType()) {
      operands.push(nodes.expression(link.expression(1)));
      rest = link.expression(0);
    }
    operands.push(nodes.expression(rest));
    SqlOperator operator =
        token(chain.op).is("AND", "&&") ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR;
    SqlCall tree = (SqlCall) BalancedTrees.join(operator, List.copyOf(operands));
    return operator.createCall(nodes.at(chain), tree.getOperandList());
  }

  @Override
  public SqlNode visitExclusiveOr(ExclusiveOrContext either) {
    return applyFunction("XOR", either, either.expression(0), either.expression(1));
  }

  @Override
  public SqlNode visitDialectPrefix(DialectPrefixContext operation) {
    return applyFunction(upperCase(operation.start), operation, operation.value());
  }

  @Override
  public SqlNode visitOuterMark(OuterMarkContext column) {
    return Marker.OUTER.createCall(nodes.at(column), List.of(nodes.expression(column.value())));
  }

  @Override
  public SqlNode visitIsSame(IsSameContext test) {
    SqlOperator operator =
        test.negated == null
            ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM
            : SqlStdOperatorTable.IS_DISTINCT_FROM;
    return apply(operator, test, test.value(0), test.value(1));
  }

  @Override
  public SqlNode visitNot(NotContext not) {
    return apply(SqlStdOperatorTable.NOT, not, not.value());
  }

  @Override
  public SqlNode visitIs(IsContext test) {
    boolean negated = test.negated != null || token(test.test).is("NOTNULL");
    SqlOperator operator =
        switch (upperCase(test.test)) {
          case "TRUE" -> negated ? SqlStdOperatorTable.IS_NOT_TRUE : SqlStdOperatorTable.IS_TRUE;
          case "FALSE" -> negated ? SqlStdOperatorTable.IS_NOT_FALSE : SqlStdOperatorTable.IS_FALSE;
          case "UNKNOWN" ->
              negated ? SqlStdOperatorTable.IS_NOT_UNKNOWN : SqlStdOperatorTable.IS_UNKNOWN;
          default -> negated ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL;
        };
    return apply(operator, test, test.value());
  }

  @Override
  public SqlNode visitIsJson(IsJsonContext test) {
    SqlOperator operator =
        switch (test.shape == null ? "VALUE" : upperCase(test.shape)) {
          case "OBJECT" -> SqlStdOperatorTable.IS_JSON_OBJECT;
          case "ARRAY" -> SqlStdOperatorTable.IS_JSON_ARRAY;
          case "SCALAR" -> SqlStdOperatorTable.IS_JSON_SCALAR;
          default -> SqlStdOperatorTable.IS_JSON_VALUE;
        };
    SqlNode call = apply(operator, test, test.value());
    return test.negated == null ? call : SqlStdOperatorTable.NOT.createCall(nodes.at(test), call);
  }

  @Override
  public SqlNode visitIsDistinct(IsDistinctContext test) {
    SqlOperator operator =
        test.negated == null
            ? SqlStdOperatorTable.IS_DISTINCT_FROM
            : SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
    return apply(operator, test, test.value(0), test.value(1));
  }

  @Override
  public SqlNode visitComparison(ComparisonContext comparison) {
    SqlOperator operator = comparator(comparison.comparator());
    ValueContext right = comparison.value(1);
    if (right.start.equals(right.stop)
        && token(right).is("NULL")
        && (operator.kind == SqlKind.EQUALS || operator.kind == SqlKind.NOT_EQUALS)) {
      nodes
          .index()
          .addNullComparison(
              new StatementIndex.NullComparison(
                  nodes.span(comparison.comparator()).to(nodes.span(right)),
                  operator.kind == SqlKind.NOT_EQUALS));
    }
    return apply(operator, comparison, comparison.value(0), right);
  }

  @Override
  public SqlNode visitQuantifiedComparison(QuantifiedComparisonContext comparison) {
    SqlKind kind = comparator(comparison.comparator()).kind;
    QuantifiedContext right = comparison.quantified();
    if (kind == SqlKind.IS_NOT_DISTINCT_FROM) {
      throw nodes.unsupported("`<=>` with ANY or ALL", comparison);
    }
    return (token(right).is("ALL") ? SqlStdOperatorTable.all(kind) : SqlStdOperatorTable.some(kind))
        .createCall(
            nodes.at(comparison),
            nodes.expression(comparison.value()),
            candidates(right.query(), right.expressions()));
  }

  @Override
  public SqlNode visitIn(InContext in) {
    return (in.negated == null ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN)
        .createCall(
            nodes.at(in), nodes.expression(in.value()), candidates(in.query(), in.expressions()));
  }

  @Override
  public SqlNode visitBetween(BetweenContext between) {
    boolean negated = between.negated != null;
    SqlOperator operator =
        between.symmetric == null
            ? (negated ? SqlStdOperatorTable.NOT_BETWEEN : SqlStdOperatorTable.BETWEEN)
            : (negated
                ? SqlStdOperatorTable.SYMMETRIC_NOT_BETWEEN
                : SqlStdOperatorTable.SYMMETRIC_BETWEEN);
    return apply(operator, between, between.value(0), between.value(1), between.value(2));
  }

  @Override
  public SqlNode visitLike(LikeContext like) {
    String name = name(like.likeOperator());
    return like.value(1) instanceof EscapedPatternContext pattern
        ? applyFunction(name, like, like.value(0), pattern.value(0), pattern.value(1))
        : applyFunction(name, like, like.value(0), like.value(1));
  }

  @Override
  public SqlNode visitQuantifiedLike(QuantifiedLikeContext like) {
    String name = name(like.likeOperator());
    return like.value(1) == null
        ? applyFunction(name, like, like.value(0), like.quantified())
        : applyFunction(name, like, like.value(0), like.quantified(), like.value(1));
  }

  /** {@link #visitLike} takes those that are in the right place. */
  @Override
  public SqlNode visitEscapedPattern(EscapedPatternContext pattern) {
    throw NodeFactory.error(
        "ESCAPE must follow a pattern", nodes.span(pattern), "write `x LIKE pattern ESCAPE '!'`");
  }

  @Override
  public SqlNode visitQuantified(QuantifiedContext quantified) {
    return (token(quantified).is("ALL") ? Marker.ALL : Marker.ANY)
        .createCall(
            nodes.at(quantified),
            quantified.query() == null
                ? nodes.expressions(quantified.expressions())
                : List.of(nodes.subquery(quantified.query())));
  }

  @Override
  public SqlNode visitOverlaps(OverlapsContext overlaps) {
    return apply(SqlStdOperatorTable.OVERLAPS, overlaps, overlaps.value(0), overlaps.value(1));
  }

  /** A slice's missing bound is the least or the greatest integer. */
  @Override
  public SqlNode visitSubscript(SubscriptContext subscript) {
    if (subscript.value() instanceof SubscriptContext slice && slice.index == null) {
      throw Diagnostic.unsupported("a slice of more than one dimension")
          .at(nodes.span(subscript))
          .fix("to take part of a slice, put the slice in parentheses: `(a[2:5])[1]`")
          .toException();
    } else if (subscript.index != null && !nodes.dialect().isDefault()) {
      return applyFunction("[]", subscript, subscript.value(), subscript.index);
    } else if (subscript.index != null) {
      return apply(SqlStdOperatorTable.ITEM, subscript, subscript.value(), subscript.index);
    }
    SqlParserPos at = nodes.at(subscript);
    return call(
        "$SLICE",
        at,
        List.of(
            nodes.expression(subscript.value()),
            subscript.lower == null
                ? integer(Integer.MIN_VALUE, at)
                : nodes.expression(subscript.lower),
            subscript.upper == null
                ? integer(Integer.MAX_VALUE, at)
                : nodes.expression(subscript.upper)));
  }

  @Override
  public SqlNode visitField(FieldContext field) {
    SqlNode row = nodes.expression(field.value());
    SqlIdentifier name = nodes.identifier(token(field.stop));
    if (name.isStar() && row instanceof SqlIdentifier column) {
      return column.plusStar();
    } else if (name.isStar()) {
      throw nodes.unsupported("`.*` after an expression", field);
    }
    return SqlStdOperatorTable.DOT.createCall(nodes.at(field), row, name);
  }

  @Override
  public SqlNode visitDoubleColonCast(DoubleColonCastContext cast) {
    return new TypeBuilder(nodes)
        .cast(nodes.expression(cast.value()), cast.dataType(), nodes.at(cast));
  }

  /** A minus sign is part of a number, so that the least integer is an integer. */
  @Override
  public SqlNode visitSign(SignContext sign) {
    SqlNode operand = nodes.expression(sign.value());
    if (token(sign.op).is("+")) {
      return operand;
    }
    return operand instanceof SqlNumericLiteral number && !token(sign.value()).is("+")
        ? SqlLiteral.createNegative(number, nodes.at(sign))
        : call("-", nodes.at(sign), List.of(operand));
  }

  /** The default dialect compares text by code point, and accepts the collations that do. */
  @Override
  public SqlNode visitCollate(CollateContext collate) {
    String name = token(collate.stop).unquoted();
    Optional<Collation> collation =
        Collation.named(name).filter(known -> nodes.dialect().has(Feature.COLLATIONS));
    if (collation.isPresent()) {
      SqlParserPos at = nodes.at(collate);
      return call(
          "$COLLATE",
          at,
          List.of(
              nodes.expression(collate.value()), NodeFactory.string(collation.get().name(), at)));
    } else if (!name.matches("(?i)C|POSIX|default|ucs_basic")) {
      throw SqlSyntaxErrors.unknownCollation(name, nodes.span(collate.qualifiedName()));
    }
    return nodes.expression(collate.value());
  }

  @Override
  public SqlNode visitAtTimeZone(AtTimeZoneContext shift) {
    return applyFunction("TIMEZONE", shift, shift.value(1), shift.value(0));
  }

  @Override
  public SqlNode visitArithmetic(ArithmeticContext operation) {
    return applyFunction(
        upperCase(operation.op), operation, operation.value(0), operation.value(1));
  }

  @Override
  public SqlNode visitPrefixOperation(PrefixOperationContext operation) {
    if (!nodes.dialect().isDefault() && token(operation).is("@", "@@", "&")) {
      throw SqlSyntaxErrors.variable(token(operation).span().to(token(operation.value()).span()))
          .toException();
    }
    return applyFunction(operation.start.getText(), operation, operation.value());
  }

  @Override
  public SqlNode visitInfixOperation(InfixOperationContext operation) {
    return applyFunction(
        name(operation.operator()), operation, operation.value(0), operation.value(1));
  }

  @Override
  public SqlNode visitQuantifiedOperation(QuantifiedOperationContext operation) {
    return applyFunction(
        name(operation.operator()), operation, operation.value(), operation.quantified());
  }

  private static String name(OperatorContext operator) {
    return operator.op.getText().replace("??", "?");
  }

  /** The function's name is the operator's, as in {@code NOT ILIKE}. */
  private static String name(LikeOperatorContext like) {
    String name =
        switch (upperCase(like.op)) {
          case "SIMILAR" -> "SIMILAR TO";
          case "REGEXP" -> "RLIKE";
          default -> upperCase(like.op);
        };
    return like.negated == null ? name : "NOT " + name;
  }

  private SqlNode candidates(@Nullable QueryContext query, ExpressionsContext list) {
    return query == null
        ? new SqlNodeList(nodes.expressions(list), nodes.at(list))
        : nodes.subquery(query);
  }

  private static SqlOperator comparator(ComparatorContext comparator) {
    return switch (comparator.getText()) {
      case "=", "==" -> SqlStdOperatorTable.EQUALS;
      case "<" -> SqlStdOperatorTable.LESS_THAN;
      case "<=", "!>" -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case ">" -> SqlStdOperatorTable.GREATER_THAN;
      case ">=", "!<" -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
      case "<=>" -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
      default -> SqlStdOperatorTable.NOT_EQUALS;
    };
  }

  private SqlNode applyFunction(
      String name, ParserRuleContext whole, ParserRuleContext... operands) {
    return apply(NodeFactory.function(new SqlIdentifier(name, nodes.at(whole))), whole, operands);
  }

  private SqlNode apply(
      SqlOperator operator, ParserRuleContext whole, ParserRuleContext... operands) {
    SqlNode[] built = new SqlNode[operands.length];
    for (int i = 0; i < built.length; i++) {
      built[i] = nodes.expression(operands[i]);
    }
    return operator.createCall(nodes.at(whole), built);
  }
}
