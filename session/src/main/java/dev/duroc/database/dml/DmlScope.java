package dev.duroc.database.dml;

import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement.DmlClauses;
import dev.duroc.sqlparser.tree.SqlTrees;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The names that the queries of one INSERT, UPDATE, DELETE or MERGE can use: its table's alias, and
 * its WITH.
 */
public record DmlScope(ParsedStatement statement, DmlClauses clauses, StatementContext context) {
  /** What the statement calls its table. */
  String alias() {
    return clauses.alias().unquoted();
  }

  /** Makes a query of a tree that consists of the statement's parts. */
  ParsedSql query(Supplier<SqlNode> parts) {
    Supplier<SqlNode> body =
        () -> {
          SqlNode tree = parts.get();
          statement
              .statement()
              .target()
              .ifPresent(table -> new SchemaQualifierRemover(this, table).apply(tree));
          return tree;
        };
    ParsedSql with = clauses.with();
    return new ParsedSql(
        statement.span(),
        statement.index(),
        with == null
            ? body
            : () ->
                new SqlWith(
                    ParsedSql.positionOf(statement.span()),
                    (SqlNodeList) with.newTree(),
                    body.get()));
  }

  /** Puts a query of the statement under the statement's WITH, if it has one. */
  public ParsedSql query(ParsedSql part) {
    return clauses.with() == null
        ? part
        : query(
            () ->
                SqlTrees.select(
                    List.of(SqlIdentifier.star(SqlParserPos.ZERO)),
                    SqlTrees.as(part.newTree(), "query"),
                    null));
  }

  /** A planner in whose queries the alias means the table's rows, with their ids. */
  SqlPlanner withTarget(WriteTarget target) {
    return context.sql().binding(alias(), target.scanWithRowIds(context));
  }

  /** The FROM item for those rows. */
  SqlNode target() {
    return SqlPlanner.boundTable(alias());
  }
}
