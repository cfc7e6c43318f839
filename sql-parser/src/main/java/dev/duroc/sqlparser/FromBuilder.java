package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;
import static dev.duroc.sqlparser.NodeFactory.upperCase;

import com.google.common.collect.Iterables;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ApplyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CrossJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DerivedTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FromContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FunctionTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.JoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.JoinTypeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LateralViewContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LooseJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NameListContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NamedTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NaturalJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NestedRelationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PathTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedNameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RecordTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RelationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SampleContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SemiJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableAliasContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableContext;
import dev.duroc.sqlparser.tree.Marker;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds a FROM clause. A comma binds less tightly than any JOIN. */
final class FromBuilder extends SqlBaseBaseVisitor<SqlNode> {
  private final NodeFactory nodes;

  /** An EXISTS for each semi join so far, since Calcite's syntax tree has no such join. */
  private final List<SqlNode> semiJoins = new ArrayList<>();

  private int joins;

  FromBuilder(NodeFactory nodes) {
    this.nodes = nodes;
  }

  SqlNode from(FromContext from) {
    return from(from.relation());
  }

  SqlNode from(List<RelationContext> relations) {
    SqlNode left = relation(relations.get(0));
    for (RelationContext right : Iterables.skip(relations, 1)) {
      // A LATERAL item is cheapest as the right side of a join with all that it may read. So where
      // a comma may be regrouped without a change of meaning, it is.
      left =
          nodes.dialect().has(Feature.COMMA_BINDS_AS_JOIN) && !right.join().isEmpty()
              ? joinAll(
                  join(left, JoinType.CROSS, visit(right.table()), right.table()), right.join())
              : right.join().stream().allMatch(FromBuilder::keepsLeftRows)
                      && isLateral(right.table(), right.join())
                  ? joinAll(
                      join(left, JoinType.COMMA, visit(right.table()), right.table()), right.join())
                  : join(left, JoinType.COMMA, relation(right), right);
    }
    return left;
  }

  /** Adds the semi joins of the FROM clause to its WHERE. */
  @Nullable SqlNode withSemiJoins(@Nullable SqlNode where) {
    return Stream.concat(semiJoins.stream(), Stream.ofNullable(where))
        .reduce((a, b) -> SqlStdOperatorTable.AND.createCall(b.getParserPosition(), a, b))
        .orElse(null);
  }

  private static boolean keepsLeftRows(JoinContext join) {
    return join instanceof QualifiedJoinContext qualified
        ? qualified.expression() != null
            && (qualified.joinType().side == null || token(qualified).is("LEFT"))
        : !(join instanceof NaturalJoinContext || join instanceof LooseJoinContext);
  }

  private static boolean isLateral(TableContext first, List<JoinContext> joins) {
    return Stream.concat(
            Stream.of(first),
            joins.stream().map(join -> join.getRuleContext(TableContext.class, 0)))
        .anyMatch(
            table ->
                table == null
                    || table instanceof FunctionTableContext
                    || table instanceof RecordTableContext
                    || token(table).is("LATERAL"));
  }

  private SqlNode relation(RelationContext relation) {
    return joinAll(visit(relation.table()), relation.join());
  }

  private SqlNode joinAll(SqlNode first, List<JoinContext> rest) {
    SqlNode left = first;
    for (JoinContext join : rest) {
      if (join instanceof QualifiedJoinContext qualified) {
        left = qualifiedJoin(left, qualified);
      } else if (join instanceof NaturalJoinContext natural) {
        SqlJoin joined = join(left, type(natural.joinType()), visit(natural.table()), join);
        joined.setOperand(1, SqlLiteral.createBoolean(true, nodes.at(join)));
        left = joined;
      } else if (join instanceof CrossJoinContext cross) {
        left = join(left, JoinType.CROSS, visit(cross.table()), join);
      } else if (join instanceof LooseJoinContext loose) {
        boolean cross = loose.expression() == null && loose.nameList() == null;
        SqlJoin joined =
            join(left, cross ? JoinType.CROSS : JoinType.INNER, visit(loose.table()), join);
        left = cross ? joined : withCondition(joined, loose.expression(), loose.nameList());
      } else if (join instanceof SemiJoinContext semi) {
        semiJoins.add(exists(semi));
      } else if (join instanceof ApplyContext apply) {
        left = lateralJoin(left, visit(apply.table()), apply.outer != null, apply);
      } else {
        left = lateralView(left, (LateralViewContext) join);
      }
    }
    return left;
  }

  private SqlNode qualifiedJoin(SqlNode left, QualifiedJoinContext join) {
    if (join.alias() != null) {
      throw nodes.unsupported("an alias after USING", join.alias());
    }
    SqlJoin joined =
        join(left, type(join.joinType()), joinAll(visit(join.table()), join.join()), join);
    return withCondition(joined, join.expression(), join.nameList());
  }

  private SqlJoin withCondition(
      SqlJoin joined, @Nullable ExpressionContext on, NameListContext using) {
    if (on != null) {
      return withCondition(joined, JoinConditionType.ON, nodes.expression(on));
    }
    List<SqlIdentifier> columns = NodeFactory.names(using).stream().map(nodes::identifier).toList();
    return withCondition(
        joined, JoinConditionType.USING, new SqlNodeList(columns, nodes.at(using)));
  }

  private SqlNode exists(SemiJoinContext join) {
    SqlParserPos at = nodes.at(join);
    if (!(join.getParent().getParent() instanceof FromContext)) {
      throw nodes.unsupported("a semi join in parentheses", join);
    }
    SqlSelect rows = (SqlSelect) select(SqlIdentifier.star(at), visit(join.table()), at);
    rows.setWhere(nodes.expression(join.expression()));
    SqlNode exists = SqlStdOperatorTable.EXISTS.createCall(at, rows);
    return token(join.SEMI()).is("ANTI") ? SqlStdOperatorTable.NOT.createCall(at, exists) : exists;
  }

  /** Builds Hive's LATERAL VIEW. A single name is for the whole element, even if it has fields. */
  private SqlNode lateralView(SqlNode left, LateralViewContext view) {
    SqlParserPos at = nodes.at(view);
    SqlNode call = new CallBuilder(nodes).visit(view.call());
    SqlNode rows =
        view.label().size() == 1 && token(view.call()).is("EXPLODE", "UNNEST")
            ? SqlStdOperatorTable.LATERAL.createCall(at, select(call, null, at))
            : Marker.TABLE_FUNCTION.createCall(
                at, List.of(call, SqlLiteral.createBoolean(false, at)));
    SqlNode named =
        as(rows, token(view.name), view.label().stream().map(NodeFactory::token).toList(), at);
    return lateralJoin(left, named, view.outer != null, view);
  }

  private SqlNode lateralJoin(SqlNode left, SqlNode right, boolean outer, ParserRuleContext rule) {
    return outer
        ? withCondition(
            join(left, JoinType.LEFT, right, rule),
            JoinConditionType.ON,
            SqlLiteral.createBoolean(true, nodes.at(rule)))
        : join(left, JoinType.CROSS, right, rule);
  }

  private SqlJoin join(SqlNode left, JoinType type, SqlNode right, ParserRuleContext rule) {
    if (++joins > SyntaxLimits.MAX_DEPTH) {
      throw SyntaxLimits.tooMany("joins", SyntaxLimits.MAX_DEPTH, nodes.span(rule));
    } else if (!semiJoins.isEmpty() && type.generatesNullsOnLeft()) {
      throw nodes.unsupported("a RIGHT or FULL join after a semi join", rule);
    }
    SqlParserPos at = nodes.at(rule);
    return new SqlJoin(
        at,
        left,
        SqlLiteral.createBoolean(false, at),
        type.symbol(at),
        right,
        JoinConditionType.NONE.symbol(at),
        null);
  }

  private static SqlJoin withCondition(SqlJoin join, JoinConditionType type, SqlNode condition) {
    join.setOperand(4, type.symbol(join.getParserPosition()));
    join.setOperand(5, condition);
    return join;
  }

  private static JoinType type(JoinTypeContext type) {
    return type.side == null ? JoinType.INNER : JoinType.valueOf(upperCase(type.side));
  }

  SqlIdentifier tableName(QualifiedNameContext name) {
    nodes.index().addTable(new TableName(NodeFactory.parts(name)));
    return nodes.identifier(NodeFactory.parts(name));
  }

  @Override
  public SqlNode visitNamedTable(NamedTableContext table) {
    refuse(table.sample());
    return aliased(tableName(table.qualifiedName()), table.tableAlias(), table);
  }

  /** A path's alias is the name of its file, unless it is given another. */
  @Override
  public SqlNode visitPathTable(PathTableContext table) {
    refuse(table.sample());
    TableName path = new TableName(List.of(token(table)));
    nodes.index().addTable(path);
    SqlNode name = nodes.identifier(token(table));
    SqlParserPos at = name.getParserPosition();
    return table.tableAlias() == null && !path.stem().isEmpty()
        ? SqlStdOperatorTable.AS.createCall(at, name, new SqlIdentifier(path.stem(), at))
        : aliased(name, table.tableAlias(), table);
  }

  private void refuse(@Nullable SampleContext sample) {
    if (sample != null) {
      throw nodes.unsupported("TABLESAMPLE", sample);
    }
  }

  @Override
  public SqlNode visitFunctionTable(FunctionTableContext table) {
    SqlParserPos at = nodes.at(table.call());
    List<SqlNode> operands =
        List.of(
            new CallBuilder(nodes).visit(table.call()),
            SqlLiteral.createBoolean(table.ordinality != null, at));
    return aliased(Marker.TABLE_FUNCTION.createCall(at, operands), table.tableAlias(), table);
  }

  @Override
  public SqlNode visitRecordTable(RecordTableContext table) {
    SqlToken name =
        token(
            table.name != null
                ? table.name
                : table.alias() != null ? table.alias() : table.call().name);
    return as(new RecordTableBuilder(nodes).query(table), name, List.of(), nodes.at(table));
  }

  @Override
  public SqlNode visitDerivedTable(DerivedTableContext table) {
    SqlNode query = nodes.query(table.query());
    return aliased(
        table.lateral == null && !(table.getParent() instanceof ApplyContext)
            ? query
            : SqlStdOperatorTable.LATERAL.createCall(nodes.at(table), query),
        table.tableAlias(),
        table);
  }

  /** An alias hides the names inside a join, as a subquery does. */
  @Override
  public SqlNode visitNestedRelation(NestedRelationContext nested) {
    SqlNode relation = relation(nested.relation());
    SqlParserPos at = nodes.at(nested);
    return nested.tableAlias() == null
        ? relation
        : aliased(select(SqlIdentifier.star(at), relation, at), nested.tableAlias(), nested);
  }

  private SqlNode aliased(
      SqlNode table, @Nullable TableAliasContext alias, ParserRuleContext whole) {
    return alias == null
        ? table
        : as(
            table,
            token(alias.name == null ? alias.alias() : alias.name),
            NodeFactory.names(alias.nameList()),
            nodes.at(whole));
  }

  private SqlNode as(SqlNode table, SqlToken name, List<SqlToken> columns, SqlParserPos at) {
    List<SqlNode> operands = new ArrayList<>(List.of(table, nodes.identifier(name)));
    columns.forEach(column -> operands.add(nodes.identifier(column)));
    return SqlStdOperatorTable.AS.createCall(at, operands);
  }

  static SqlNode select(SqlNode item, @Nullable SqlNode from, SqlParserPos at) {
    return SqlTrees.select(List.of(item), from, null, at);
  }

  /** Builds the cross product of some tables. */
  SqlNode product(List<TableContext> tables) {
    SqlNode left = visit(tables.get(0));
    for (TableContext right : Iterables.skip(tables, 1)) {
      left = join(left, JoinType.COMMA, visit(right), right);
    }
    return left;
  }
}
