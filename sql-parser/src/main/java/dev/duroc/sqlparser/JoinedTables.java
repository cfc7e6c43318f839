package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CrossJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FromContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.JoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LooseJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NameListContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NamedTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedJoinContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedNameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RelationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableAliasContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WhereContext;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * The tables of an UPDATE or a DELETE that joins its target to others, as MySQL and SQL Server
 * write it. They become PostgreSQL's form: the target, a list of the others, and one condition.
 */
final class JoinedTables {
  private final NodeFactory nodes;
  private final Span statement;
  private final List<TableContext> tables = new ArrayList<>();
  private final List<ExpressionContext> conditions = new ArrayList<>();

  JoinedTables(
      NodeFactory nodes,
      ParserRuleContext statement,
      List<JoinContext> joins,
      List<RelationContext> relations) {
    this.nodes = nodes;
    this.statement = nodes.span(statement);
    joins.forEach(this::add);
    for (RelationContext relation : relations) {
      tables.add(relation.table());
      relation.join().forEach(this::add);
    }
  }

  private void add(JoinContext join) {
    if (join.getRuleContext(NameListContext.class, 0) != null
        || !(join instanceof CrossJoinContext
            || join instanceof LooseJoinContext
            || (join instanceof QualifiedJoinContext inner && inner.joinType().side == null))) {
      throw Diagnostic.unsupported("this kind of join in UPDATE or DELETE")
          .at(token(join).span())
          .fix("write `JOIN ... ON`, or test the other table with EXISTS in WHERE")
          .toException();
    }
    tables.add(join.getRuleContext(TableContext.class, 0));
    join.getRuleContexts(JoinContext.class).forEach(this::add);
    conditions.addAll(join.getRuleContexts(ExpressionContext.class));
  }

  /** Finds the item of FROM that a statement's target means: by its alias, or else by its table. */
  static Optional<NamedTableContext> find(QualifiedNameContext target, FromContext from) {
    String name = token(target.stop).unquoted();
    List<NamedTableContext> named =
        from.relation().stream()
            .flatMap(
                relation ->
                    Stream.concat(
                        Stream.of(relation.table()),
                        relation.join().stream().flatMap(JoinedTables::tablesOf)))
            .filter(NamedTableContext.class::isInstance)
            .map(NamedTableContext.class::cast)
            .toList();
    List<NamedTableContext> found =
        named.stream().filter(table -> aliasOf(table).unquoted().equalsIgnoreCase(name)).toList();
    if (found.isEmpty()) {
      found =
          named.stream()
              .filter(table -> token(table.qualifiedName().stop).unquoted().equalsIgnoreCase(name))
              .toList();
    }
    if (found.size() > 1) {
      throw NodeFactory.error(
          "FROM has `" + name + "` more than once",
          token(target).span(),
          "name the one to change by its alias");
    }
    return found.stream().findFirst();
  }

  private static Stream<TableContext> tablesOf(JoinContext join) {
    return Stream.concat(
        join.getRuleContexts(TableContext.class).stream(),
        join.getRuleContexts(JoinContext.class).stream().flatMap(JoinedTables::tablesOf));
  }

  static SqlToken aliasOf(NamedTableContext table) {
    TableAliasContext alias = table.tableAlias();
    return alias == null
        ? token(table.qualifiedName().stop)
        : token(alias.name == null ? alias.alias() : alias.name);
  }

  /** The tables other than the target, or null if there are none. */
  @Nullable ParsedSql others(@Nullable TableContext target) {
    List<TableContext> others = tables.stream().filter(table -> !table.equals(target)).toList();
    return others.isEmpty()
        ? null
        : new ParsedSql(statement, nodes.index(), () -> new FromBuilder(nodes).product(others));
  }

  /** The conditions of the joins and of WHERE, or null if there are none. */
  @Nullable ParsedSql condition(@Nullable WhereContext where) {
    List<ExpressionContext> all =
        Stream.concat(conditions.stream(), Stream.ofNullable(where).map(WhereContext::expression))
            .toList();
    if (all.size() <= 1) {
      return all.isEmpty() ? null : nodes.parsedExpression(all.get(0));
    }
    return new ParsedSql(
        statement,
        nodes.index(),
        () ->
            all.stream()
                .map(nodes::expression)
                .reduce((a, b) -> SqlStdOperatorTable.AND.createCall(b.getParserPosition(), a, b))
                .orElseThrow());
  }
}
