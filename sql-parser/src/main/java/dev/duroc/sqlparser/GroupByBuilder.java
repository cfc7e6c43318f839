package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.EmptyGroupingSetContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GroupByContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GroupingElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GroupingKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GroupingSetsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GroupingSuffixContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RollupContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlInternalOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds a GROUP BY clause, and limits the number of its grouping sets. */
final class GroupByBuilder extends SqlBaseBaseVisitor<SqlNode> {
  private final NodeFactory nodes;

  GroupByBuilder(NodeFactory nodes) {
    this.nodes = nodes;
  }

  SqlNodeList groupBy(GroupByContext clause) {
    double sets =
        clause.groupingElement().stream()
            .mapToDouble(GroupByBuilder::countSets)
            .reduce(1, (a, b) -> a * b);
    if (sets > SyntaxLimits.MAX_GROUPING_SETS) {
      throw SyntaxLimits.tooMany(
          "grouping sets", SyntaxLimits.MAX_GROUPING_SETS, nodes.span(clause));
    }
    SqlParserPos at = nodes.at(clause);
    List<SqlNode> keys = clause.groupingElement().stream().map(this::visit).toList();
    List<SqlNode> elements =
        clause.groupingSuffix() == null ? keys : List.of(withSuffix(keys, clause.groupingSuffix()));
    boolean distinct = clause.quantifier() != null && clause.quantifier().distinct != null;
    return new SqlNodeList(
        distinct
            ? List.of(SqlInternalOperators.GROUP_BY_DISTINCT.createCall(at, elements))
            : elements,
        at);
  }

  private SqlNode withSuffix(List<SqlNode> keys, GroupingSuffixContext suffix) {
    SqlParserPos at = nodes.at(suffix.getParent());
    boolean cube = token(suffix.stop).is("CUBE");
    if (Math.max(
            cube ? Math.pow(2, keys.size()) : keys.size(),
            suffix.groupingElement().stream().mapToDouble(GroupByBuilder::countSets).sum())
        > SyntaxLimits.MAX_GROUPING_SETS) {
      throw SyntaxLimits.tooMany(
          "grouping sets", SyntaxLimits.MAX_GROUPING_SETS, nodes.span(suffix));
    }
    return token(suffix).is("WITH")
        ? (cube ? SqlStdOperatorTable.CUBE : SqlStdOperatorTable.ROLLUP).createCall(at, keys)
        : SqlStdOperatorTable.GROUPING_SETS.createCall(
            at, suffix.groupingElement().stream().map(this::visit).toList());
  }

  private static double countSets(GroupingElementContext element) {
    if (element instanceof RollupContext rollup) {
      int keys = rollup.expressions().expression().size();
      return token(rollup).is("CUBE") ? Math.pow(2, keys) : keys + 1;
    }
    return element instanceof GroupingSetsContext sets
        ? sets.groupingElement().stream().mapToDouble(GroupByBuilder::countSets).sum()
        : 1;
  }

  @Override
  public SqlNode visitEmptyGroupingSet(EmptyGroupingSetContext empty) {
    return new SqlNodeList(nodes.at(empty));
  }

  @Override
  public SqlNode visitRollup(RollupContext rollup) {
    return (token(rollup).is("CUBE") ? SqlStdOperatorTable.CUBE : SqlStdOperatorTable.ROLLUP)
        .createCall(nodes.at(rollup), nodes.expressions(rollup.expressions()));
  }

  @Override
  public SqlNode visitGroupingSets(GroupingSetsContext sets) {
    List<SqlNode> members = new ArrayList<>();
    for (GroupingElementContext element : sets.groupingElement()) {
      SqlNode member = visit(element);
      members.addAll(
          element instanceof GroupingSetsContext
              ? ((SqlCall) member).getOperandList()
              : List.of(member));
    }
    return SqlStdOperatorTable.GROUPING_SETS.createCall(nodes.at(sets), members);
  }

  @Override
  public SqlNode visitGroupingKey(GroupingKeyContext key) {
    return nodes.expression(key.expression());
  }
}
