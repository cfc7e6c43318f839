package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.string;
import static dev.duroc.sqlparser.NodeFactory.token;
import static dev.duroc.sqlparser.NodeFactory.upperCase;

import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ArrayContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ArrayQueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CaseContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CastContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ConvertContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ConvertToContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CountedIntervalContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DataTypeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ElementsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.EscapedFunctionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.EscapedLiteralContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExistsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FunctionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IntervalLiteralContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.KeywordFunctionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.KeywordLiteralContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NumberContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ParameterContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ParenthesesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RowContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.StringContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SubqueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TypedLiteralContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WhenContext;
import dev.duroc.sqlparser.tree.Marker;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.TypeSyntax;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds the operands of expressions: literals, columns, constructors, CASE and subqueries. */
final class PrimaryBuilder extends SqlBaseBaseVisitor<SqlNode> {
  /** Longer numbers are read at run time, where a decimal has no fixed precision. */
  private static final Pattern SHORT_NUMBER = Pattern.compile("[\\d.]{1,60}");

  private static final Pattern SHORT_EXPONENT = Pattern.compile(".{1,20}([eE][-+]?[0-3]?\\d|\\.)");

  private final NodeFactory nodes;

  PrimaryBuilder(NodeFactory nodes) {
    this.nodes = nodes;
  }

  @Override
  public SqlNode visitNumber(NumberContext number) {
    return number(token(number));
  }

  /** As in PostgreSQL, {@code 1e3} and {@code 1000.} are decimals. */
  static SqlNode number(SqlToken token) {
    String text = token.text();
    SqlParserPos at = ParsedSql.positionOf(token.span());
    if (SHORT_NUMBER.matcher(text).matches() && !text.endsWith(".")) {
      return SqlLiteral.createExactNumeric(text, at);
    }
    SqlNode value =
        SHORT_EXPONENT.matcher(text).matches()
            ? SqlLiteral.createExactNumeric(new BigDecimal(text).toPlainString(), at)
            : string(text, at);
    return new TypeSyntax(token.span(), "numeric", List.of(), 0).cast(value, at);
  }

  @Override
  public SqlNode visitString(StringContext text) {
    return nodes.string(token(text));
  }

  @Override
  public SqlNode visitKeywordLiteral(KeywordLiteralContext literal) {
    return token(literal).is("NULL")
        ? SqlLiteral.createNull(nodes.at(literal))
        : SqlLiteral.createBoolean(token(literal).is("TRUE"), nodes.at(literal));
  }

  @Override
  public SqlNode visitParameter(ParameterContext parameter) {
    return nodes.parameter(nodes.span(parameter));
  }

  @Override
  public SqlNode visitIntervalLiteral(IntervalLiteralContext literal) {
    return new TypeBuilder(nodes).intervalLiteral(literal);
  }

  @Override
  public SqlNode visitCountedInterval(CountedIntervalContext interval) {
    SqlNode count;
    if (interval.signedNumber() != null) {
      count =
          SqlLiteral.createExactNumeric(
              new BigDecimal(interval.signedNumber().getText()).toString(), nodes.at(interval));
    } else if (interval.qualifiedName() != null) {
      count = nodes.identifier(NodeFactory.parts(interval.qualifiedName()));
    } else {
      count =
          interval.parameter() == null
              ? nodes.expression(interval.expression())
              : visit(interval.parameter());
    }
    return new TypeBuilder(nodes)
        .countedInterval(count, interval.intervalFields(), nodes.at(interval));
  }

  /** A typed literal is a cast, which accepts all the formats that PostgreSQL does. */
  @Override
  public SqlNode visitTypedLiteral(TypedLiteralContext literal) {
    if (literal.simpleType().getText().matches("(?i)[bx]")) {
      throw nodes.unsupported("a bit string", literal);
    }
    return new TypeBuilder(nodes)
        .literalType(literal.simpleType())
        .cast(text(literal.STRING()), nodes.at(literal));
  }

  @Override
  public SqlNode visitEscapedLiteral(EscapedLiteralContext literal) {
    SqlToken kind = token(literal.identifier());
    if (!kind.is("d", "t", "ts")) {
      throw nodes.unsupported("the JDBC escape `" + kind.text() + "`", literal);
    }
    String type = kind.is("d") ? "date" : kind.is("t") ? "time" : "timestamp";
    return new TypeSyntax(kind.span(), type, List.of(), 0)
        .cast(text(literal.STRING()), nodes.at(literal));
  }

  @Override
  public SqlNode visitCase(CaseContext choice) {
    SqlParserPos at = nodes.at(choice);
    SqlNodeList conditions = new SqlNodeList(at);
    SqlNodeList results = new SqlNodeList(at);
    for (WhenContext when : choice.when()) {
      conditions.add(nodes.expression(when.condition));
      results.add(nodes.expression(when.result));
    }
    return new SqlCase(
        at,
        choice.subject == null ? null : nodes.expression(choice.subject),
        conditions,
        results,
        choice.otherwise == null ? SqlLiteral.createNull(at) : nodes.expression(choice.otherwise));
  }

  @Override
  public SqlNode visitCast(CastContext cast) {
    SqlNode operand = nodes.expression(cast.expression());
    TypeBuilder types = new TypeBuilder(nodes);
    if (!nodes.dialect().isDefault()) {
      return dialectCast(
          token(cast).is("CAST") ? "CAST" : "TRY_CAST", operand, cast.dataType(), cast);
    }
    return token(cast).is("CAST")
        ? types.cast(operand, cast.dataType(), nodes.at(cast))
        : SqlLibraryOperators.TRY_CAST.createCall(
            nodes.at(cast), operand, types.type(cast.dataType()).toNode());
  }

  @Override
  public SqlNode visitConvert(ConvertContext convert) {
    if (convert.dataType() == null) {
      throw nodes.unsupported("CONVERT with USING", convert);
    }
    return dialectCast("CAST", nodes.expression(convert.expression()), convert.dataType(), convert);
  }

  @Override
  public SqlNode visitConvertTo(ConvertToContext convert) {
    SqlCall cast =
        dialectCast(
            token(convert).is("CONVERT") ? "CAST" : "TRY_CAST",
            nodes.expression(convert.expression()),
            convert.dataType(),
            convert);
    return convert.style == null
        ? cast
        : NodeFactory.call(
            upperCase(convert.start),
            nodes.at(convert),
            List.of(cast.operand(0), cast.operand(1), number(token(convert.style))));
  }

  /** A dialect defines its casts as functions of a value and a type. */
  private SqlCall dialectCast(
      String name, SqlNode value, DataTypeContext type, ParserRuleContext whole) {
    return NodeFactory.call(
        name, nodes.at(whole), List.of(value, new TypeBuilder(nodes).type(type).toNode()));
  }

  @Override
  public SqlNode visitExists(ExistsContext exists) {
    return SqlStdOperatorTable.EXISTS.createCall(nodes.at(exists), nodes.subquery(exists.query()));
  }

  @Override
  public SqlNode visitArrayQuery(ArrayQueryContext array) {
    return SqlStdOperatorTable.ARRAY_QUERY.createCall(
        nodes.at(array), nodes.subquery(array.query()));
  }

  @Override
  public SqlNode visitArray(ArrayContext array) {
    return array(array.elements(), nodes.at(array));
  }

  private SqlNode array(ElementsContext elements, SqlParserPos at) {
    return SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(
        at,
        elements.elements().isEmpty()
            ? nodes.expressions(elements.expressions())
            : elements.elements().stream().map(row -> array(row, nodes.at(row))).toList());
  }

  @Override
  public SqlNode visitRow(RowContext row) {
    return SqlStdOperatorTable.ROW.createCall(nodes.at(row), nodes.expressions(row.expressions()));
  }

  @Override
  public SqlNode visitParentheses(ParenthesesContext list) {
    List<SqlNode> items = nodes.expressions(list.expressions());
    return items.size() == 1
        ? items.get(0)
        : SqlStdOperatorTable.ROW.createCall(nodes.at(list), items);
  }

  @Override
  public SqlNode visitSubquery(SubqueryContext subquery) {
    SqlNode query = nodes.subquery(subquery.query());
    return nodes.dialect().has(Feature.FIRST_ROW_OF_SUBQUERY)
        ? Marker.FIRST_ROW.createCall(nodes.at(subquery), List.of(query))
        : query;
  }

  @Override
  public SqlNode visitColumn(ColumnContext column) {
    if (column.getChildCount() == 1 && nodes.dialect().isNiladic(token(column).text())) {
      return NodeFactory.call(token(column).text(), nodes.at(column), List.of());
    }
    List<SqlToken> parts = new ArrayList<>(List.of(token(column)));
    column.label().forEach(label -> parts.add(token(label)));
    if (column.star != null) {
      parts.add(token(column.star));
    }
    return nodes.identifier(parts);
  }

  @Override
  public SqlNode visitFunction(FunctionContext function) {
    return new CallBuilder(nodes).visit(function);
  }

  @Override
  public SqlNode visitKeywordFunction(KeywordFunctionContext function) {
    return new CallBuilder(nodes).visit(function.keywordCall());
  }

  @Override
  public SqlNode visitEscapedFunction(EscapedFunctionContext function) {
    return new CallBuilder(nodes).visit(function);
  }

  private static SqlNode text(TerminalNode literal) {
    return string(token(literal).unquoted(), ParsedSql.positionOf(token(literal).span()));
  }
}
