package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;
import static dev.duroc.sqlparser.NodeFactory.upperCase;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ComparisonContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExistsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LimitContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NestedQueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NumberItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OffsetContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QuantifierContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QueryTermContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SelectClauseContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SelectContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SelectItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SetOperationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TokenItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TopContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValueContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValuesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValuesRowContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WholeTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WindowsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WithContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WithItemContext;
import dev.duroc.sqlparser.tree.ClauseSpans;
import dev.duroc.sqlparser.tree.ClauseSpans.Clause;
import dev.duroc.sqlparser.tree.Marker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds queries: WITH, set operations, SELECT, VALUES, ORDER BY and LIMIT. */
final class QueryBuilder extends SqlBaseBaseVisitor<SqlNode> {
  private final NodeFactory nodes;

  QueryBuilder(NodeFactory nodes) {
    this.nodes = nodes;
  }

  SqlNode query(QueryContext query) {
    SqlParserPos at = nodes.at(query);
    TopContext top =
        query.queryTerm() instanceof SelectContext select ? select.selectClause().top() : null;
    SqlNode body =
        top == null
            ? term(query.queryTerm())
            : nodes.nested(query, () -> select((SelectContext) query.queryTerm()));

    if (query.locking() != null && !token(query.locking().stop).is("ONLY")) {
      nodes.index().addLockingClause();
    }
    if (query.with() != null) {
      body = new SqlWith(at, withItems(query.with()), body);
    }
    if (query.orderBy() == null && query.rowLimit() == null && top == null) {
      return body;
    } else if (top != null && query.rowLimit() != null) {
      throw NodeFactory.error("the query has both TOP and a limit", nodes.span(top), "remove one");
    }
    LimitContext limit = query.rowLimit() == null ? null : query.rowLimit().limit();
    OffsetContext offset = query.rowLimit() == null ? null : query.rowLimit().offset();
    ValueContext skipped = offset != null ? offset.value() : limit == null ? null : limit.skip;
    if (offset != null && limit != null && limit.skip != null) {
      throw NodeFactory.error("the query has two offsets", nodes.span(offset), "remove one");
    }
    return new SqlOrderBy(
        at,
        body,
        query.orderBy() == null
            ? new SqlNodeList(at)
            : new WindowBuilder(nodes).sortKeys(query.orderBy()),
        skipped == null ? null : nodes.expression(skipped),
        top != null ? count(top) : limit == null ? null : count(limit));
  }

  private SqlNode count(TopContext top) {
    SqlNode count =
        top.expression() == null
            ? PrimaryBuilder.number(token(top.NUMBER()))
            : nodes.expression(top.expression());
    return marked(count, top.percent != null, top.ties != null, nodes.at(top));
  }

  private static SqlNode marked(SqlNode count, boolean percent, boolean ties, SqlParserPos at) {
    SqlNode rows = percent ? Marker.PERCENT.createCall(at, List.of(count)) : count;
    return ties ? Marker.WITH_TIES.createCall(at, List.of(rows)) : rows;
  }

  private @Nullable SqlNode count(LimitContext limit) {
    if (limit.count == null && token(limit).is("LIMIT")) {
      return null;
    }
    SqlNode count =
        limit.count == null
            ? NodeFactory.integer(1, nodes.at(limit))
            : nodes.expression(limit.count);
    return marked(count, limit.percent != null, limit.ties != null, nodes.at(limit));
  }

  SqlNodeList withItems(WithContext with) {
    SqlNodeList items = new SqlNodeList(nodes.at(with));
    for (WithItemContext item : with.withItem()) {
      SqlParserPos at = nodes.at(item);
      if (item.searchOrCycle() != null) {
        throw nodes.unsupported(
            upperCase(item.searchOrCycle().start) + " in WITH", item.searchOrCycle());
      }
      List<SqlIdentifier> columns =
          NodeFactory.names(item.nameList()).stream().map(nodes::identifier).toList();
      items.add(
          new SqlWithItem(
              at,
              nodes.identifier(token(item)),
              columns.isEmpty() ? null : new SqlNodeList(columns, nodes.at(item.nameList())),
              query(item.query()),
              SqlLiteral.createBoolean(
                  with.recursive != null || nodes.dialect().has(Feature.IMPLICIT_RECURSION), at)));
    }
    return items;
  }

  private SqlNode term(QueryTermContext term) {
    return nodes.nested(term, () -> visit(term));
  }

  @Override
  public SqlNode visitNestedQuery(NestedQueryContext nested) {
    return query(nested.query());
  }

  @Override
  public SqlNode visitSetOperation(SetOperationContext chain) {
    SqlOperator operator = operator(chain);
    Deque<SqlNode> operands = new ArrayDeque<>(List.of(term(chain.queryTerm(1))));
    QueryTermContext rest = chain.queryTerm(0);
    while (operator.kind == SqlKind.UNION
        && rest instanceof SetOperationContext link
        && operator(link).equals(operator)) {
      operands.push(term(link.queryTerm(1)));
      rest = link.queryTerm(0);
    }
    operands.push(term(rest));
    return BalancedTrees.join(operator, List.copyOf(operands));
  }

  private static SqlOperator operator(SetOperationContext operation) {
    boolean all = operation.quantifier() != null && operation.quantifier().distinct == null;
    return switch (upperCase(operation.op)) {
      case "UNION" -> all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
      case "INTERSECT" -> all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT;
      default -> all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
    };
  }

  @Override
  public SqlNode visitValues(ValuesContext values) {
    List<SqlNode> rows = new ArrayList<>();
    for (ValuesRowContext row : values.valuesRow()) {
      rows.add(
          SqlStdOperatorTable.ROW.createCall(
              nodes.at(row), row.valuesItem().stream().map(this::visit).toList()));
    }
    return SqlStdOperatorTable.VALUES.createCall(nodes.at(values), rows);
  }

  @Override
  public SqlNode visitNumberItem(NumberItemContext item) {
    SqlNode number = PrimaryBuilder.number(token(item.stop));
    if (item.minus == null) {
      return number;
    }
    return number instanceof SqlNumericLiteral literal
        ? SqlLiteral.createNegative(literal, nodes.at(item))
        : NodeFactory.call("-", nodes.at(item), List.of(number));
  }

  @Override
  public SqlNode visitTokenItem(TokenItemContext item) {
    SqlToken token = token(item);
    SqlParserPos at = nodes.at(item);
    if (token.is("DEFAULT")) {
      throw NodeFactory.error(
          "DEFAULT is only for the VALUES of an INSERT", token.span(), "write a value");
    }
    return switch (token.type()) {
      case STRING -> nodes.string(token);
      case QUOTED_NAME -> nodes.identifier(token);
      default ->
          token.is("NULL")
              ? SqlLiteral.createNull(at)
              : SqlLiteral.createBoolean(token.is("TRUE"), at);
    };
  }

  @Override
  public SqlNode visitExpressionItem(ExpressionItemContext item) {
    return nodes.expression(item.expression());
  }

  @Override
  public SqlNode visitWholeTable(WholeTableContext table) {
    SqlParserPos at = nodes.at(table);
    SqlNode from = new FromBuilder(nodes).tableName(table.qualifiedName());
    return new SqlSelect(
        at,
        null,
        SqlNodeList.of(SqlIdentifier.star(at)),
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /** In a set operation, TOP limits its own SELECT alone. */
  @Override
  public SqlNode visitSelect(SelectContext select) {
    TopContext top = select.selectClause().top();
    SqlParserPos at = nodes.at(select);
    return top == null
        ? select(select)
        : new SqlOrderBy(at, select(select), new SqlNodeList(at), null, count(top));
  }

  private SqlNode select(SelectContext select) {
    SqlParserPos at = nodes.at(select);
    if (select.into() != null && !select.into().equals(StatementBuilder.intoOfStatement(select))) {
      throw NodeFactory.error(
          "INTO cannot stand here",
          nodes.span(select.into()),
          "it belongs in the first SELECT of a statement of its own");
    }
    nodes.index().addSelect(nodes.span(select), clauses(select));
    QuantifierContext quantifier = select.selectClause().quantifier();
    SqlNodeList keywords = new SqlNodeList(at);
    if (quantifier != null && quantifier.distinct != null) {
      keywords.add(SqlSelectKeyword.DISTINCT.symbol(nodes.at(quantifier)));
    }
    FromBuilder from = new FromBuilder(nodes);
    return new SqlSelect(
        at,
        keywords,
        selectList(select),
        select.from() == null ? null : from.from(select.from()),
        from.withSemiJoins(
            select.where() == null ? null : nodes.expression(select.where().expression())),
        select.groupBy() == null ? null : new GroupByBuilder(nodes).groupBy(select.groupBy()),
        select.having() == null ? null : nodes.expression(select.having().expression()),
        select.windows() == null ? null : windows(select.windows()),
        select.qualify() == null ? null : nodes.expression(select.qualify().expression()),
        null,
        null,
        null,
        null);
  }

  private SqlNodeList selectList(SelectContext select) {
    SelectClauseContext clause = select.selectClause();
    SqlNodeList items = new SqlNodeList(nodes.at(clause));
    if (clause.keys != null) {
      items.add(
          Marker.DISTINCT_ON.createCall(nodes.at(clause.keys), nodes.expressions(clause.keys)));
    }
    clause.selectItem().forEach(item -> items.add(selectItem(item)));
    if (clause.selectItem().isEmpty()) {
      if (!(select.getParent().getParent() instanceof ExistsContext)) {
        throw Diagnostic.unsupported("a SELECT with no columns")
            .at(nodes.span(clause))
            .fix("name the columns after SELECT, or write `*` for all")
            .toException();
      }
      items.add(NodeFactory.integer(1, nodes.at(clause)));
    }
    return items;
  }

  SqlNode selectItem(SelectItemContext item) {
    if (item.expression() == null) {
      return nodes.identifier(token(item));
    }
    if (nodes.dialect().has(Feature.ASSIGNED_ALIASES)
        && item.getChildCount() == 1
        && item.expression().getChild(0) instanceof ComparisonContext assignment
        && token(assignment.comparator()).is("=")
        && assignment.start.equals(assignment.value(0).stop)) {
      return SqlStdOperatorTable.AS.createCall(
          nodes.at(item), nodes.expression(assignment.value(1)), nodes.identifier(token(item)));
    }
    SqlNode value = nodes.expression(item.expression());
    if (item.getChildCount() > 1) {
      refuseJunk(token(item.expression().stop), token(item.stop));
      return SqlStdOperatorTable.AS.createCall(
          nodes.at(item), value, nodes.identifier(token(item.stop)));
    }
    ImplicitColumnNames.of(item).ifPresent(name -> nodes.index().addColumnName(value, name));
    return value;
  }

  /** In {@code 1_000} or {@code 0x1F}, what follows the digits is not meant as an alias. */
  private static void refuseJunk(SqlToken number, SqlToken alias) {
    if (number.type() == SqlToken.Type.NUMBER
        && alias.type() == SqlToken.Type.WORD
        && number.span().end() == alias.span().start()) {
      Span whole = number.span().to(alias.span());
      throw NodeFactory.error(
          "`" + whole.text() + "` is not a number",
          whole,
          "write only digits; before an alias, write a space");
    }
  }

  private SqlNodeList windows(WindowsContext clause) {
    SqlNodeList windows = new SqlNodeList(nodes.at(clause));
    for (int i = 0; i < clause.window().size(); i++) {
      windows.add(
          new WindowBuilder(nodes)
              .window(nodes.identifier(token(clause.identifier(i))), clause.window(i)));
    }
    return windows;
  }

  private ClauseSpans clauses(SelectContext select) {
    Map<Clause, @Nullable ParserRuleContext> rules = new EnumMap<>(Clause.class);
    rules.put(Clause.SELECT, select.selectClause());
    rules.put(Clause.FROM, select.from());
    rules.put(Clause.WHERE, select.where());
    rules.put(Clause.GROUP, select.groupBy());
    rules.put(Clause.HAVING, select.having());
    rules.put(Clause.WINDOW, select.windows());
    rules.put(Clause.QUALIFY, select.qualify());
    // The ORDER BY and LIMIT of a set operation go with its last SELECT.
    ParserRuleContext query = select.getParent();
    while (query instanceof SetOperationContext && query.stop.equals(select.stop)) {
      query = query.getParent();
    }
    if (query instanceof QueryContext whole) {
      rules.put(Clause.ORDER, whole.orderBy());
      rules.put(
          Clause.LIMIT, whole.rowLimit() == null ? select.selectClause().top() : whole.rowLimit());
    }
    Map<Clause, Span> spans = new EnumMap<>(Clause.class);
    rules.forEach(
        (clause, rule) ->
            Optional.ofNullable(rule).ifPresent(found -> spans.put(clause, nodes.span(found))));
    return new ClauseSpans(spans);
  }
}
