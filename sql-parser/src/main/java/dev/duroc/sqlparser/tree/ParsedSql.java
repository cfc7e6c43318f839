package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import java.util.Collection;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A parsed query or expression. The position of each node is its span in the source, as columns of
 * a single line.
 */
public final class ParsedSql {
  private final Span span;
  private final StatementIndex index;
  private final Supplier<SqlNode> builder;

  /** The tree that was built to fill in the index, until it is taken. */
  private @Nullable SqlNode first;

  public ParsedSql(Span span, StatementIndex index, Supplier<SqlNode> builder) {
    this.span = span;
    this.index = index;
    this.builder = builder;
    this.first = builder.get();
  }

  public static SqlParserPos positionOf(Span span) {
    return new SqlParserPos(1, span.start() + 1, 1, Math.max(span.end(), span.start() + 1));
  }

  /** Returns a tree that nobody else has, since Calcite's validator changes it. */
  public SqlNode newTree() {
    SqlNode tree = first == null ? builder.get() : first;
    first = null;
    return tree;
  }

  public StatementIndex index() {
    return index;
  }

  public Span span() {
    return span;
  }

  public Span span(SqlNode node) {
    return span(node.getParserPosition());
  }

  /** The text at a position, or all of it if Calcite made the position up. */
  public Span span(@Nullable SqlParserPos position) {
    return position == null || position.getLineNum() < 1
        ? span
        : span.source().span(position.getColumnNum() - 1, position.getEndColumnNum());
  }

  public ClauseSpans clauses(SqlSelect select) {
    return index.clausesFrom(span(select));
  }

  public Collection<TableName> tables() {
    return index.tablesIn(span);
  }
}
