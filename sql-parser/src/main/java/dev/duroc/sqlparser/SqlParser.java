package dev.duroc.sqlparser;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;

/**
 * Parses SQL. Each method throws a {@link DurocException} if the text is not valid, or uses syntax
 * that Duroc refuses.
 *
 * <pre>{@code
 * ParsedSql query = SqlParser.query(new Source("a.sql", "SELECT name FROM emp").whole());
 * SqlNode select = query.newTree();
 * }</pre>
 */
public final class SqlParser {
  private static final AtomicBoolean WARMED_UP = new AtomicBoolean();

  private SqlParser() {}

  /** Parses one statement, which may have comments and a final semicolon. */
  public static ParsedStatement statement(Span text) {
    return statement(text, List.of());
  }

  /** Parses one statement, with the values of its parameters. */
  public static ParsedStatement statement(Span text, List<ParameterValue> values) {
    return LiteralInsertParser.parse(text).orElseGet(() -> byGrammar(text, values));
  }

  private static ParsedStatement byGrammar(Span text, List<ParameterValue> values) {
    Matcher refused =
        text.dialect()
            .refusedStatement()
            .matcher(text.source().text())
            .region(text.start(), text.end());
    if (refused.lookingAt()) {
      throw Diagnostic.unsupported(text.dialect() + "'s `" + refused.group() + "`")
          .at(text.source().span(text.start(), refused.end()))
          .toException();
    }
    Optional<CopyData.Extent> copy = CopyData.at(text.source().text(), text.start());
    Span sql = copy.map(rows -> text.source().span(text.start(), rows.headerEnd())).orElse(text);
    if (isChangeAfterWith(sql)) {
      return parse(
          sql,
          values,
          SqlBaseParser::singleChange,
          (tree, nodes) ->
              new ParsedStatement(
                  text, new DmlBuilder(nodes, tree.with()).visit(tree.dml()), nodes.index()));
    }
    return parse(
        sql,
        values,
        SqlBaseParser::singleStatement,
        (tree, nodes) ->
            new ParsedStatement(
                text, new StatementBuilder(nodes, text).visit(tree.statement()), nodes.index()));
  }

  /** The grammar could tell such a statement from a query only by parsing every WITH twice. */
  private static boolean isChangeAfterWith(Span text) {
    if (!text.source().text().regionMatches(true, text.start(), "WITH", 0, 4)) {
      return false;
    }
    SqlTokenStream tokens = new SqlTokenStream(text);
    while (!tokens.atEnd() && !tokens.peek().is("SELECT")) {
      tokens.skip();
      if (tokens.peek(-1).is(")") && tokens.peek().is("INSERT", "UPDATE", "DELETE", "MERGE")) {
        return true;
      }
    }
    return false;
  }

  /**
   * Starts to prepare the grammar for declarations, on another thread, unless that has been done.
   * The first parse of each construct is slow, and a process's first statement usually needs {@code
   * schema.sql}.
   */
  public static void warmUp() {
    if (!WARMED_UP.getAndSet(true)) {
      Span table =
          Span.of(
              "CREATE TABLE t (a INT PRIMARY KEY, b TEXT(9) NOT NULL, c REAL, d DECIMAL(4, 1))",
              Dialect.POSTGRESQL);
      Thread parser =
          new Thread(
              () -> new BoundedParser(table).parse(SqlBaseParser::declaration), "duroc-warm-up");
      parser.setDaemon(true);
      parser.start();
    }
  }

  /** Parses a statement that must be a query. */
  public static ParsedSql query(Span text) {
    return parse(
        text, SqlBaseParser::singleQuery, (tree, nodes) -> nodes.parsedQuery(tree.query(), text));
  }

  /** Parses an expression. */
  public static ParsedSql expression(Span text) {
    return parse(
        text,
        SqlBaseParser::singleExpression,
        (tree, nodes) -> nodes.parsedExpression(tree.expression()));
  }

  /** Parses a value where no column is in scope, such as a column's default. */
  public static ValuesItem value(Span text) {
    return parse(
        text,
        SqlBaseParser::singleValue,
        (tree, nodes) -> new DmlBuilder(nodes).constant(tree.valuesItem()));
  }

  /** Parses the columns and options that follow a table's name in CREATE TABLE. */
  public static TableSyntax table(Span text) {
    return parse(
        text,
        SqlBaseParser::singleTable,
        (tree, nodes) -> new TableBuilder(nodes).table(tree.tableBody()));
  }

  /**
   * Parses a CREATE TABLE, CREATE VIEW, ALTER TABLE or CREATE UNIQUE INDEX of {@code schema.sql}. A
   * view's query is not parsed, so that it cannot spoil the other declarations.
   */
  public static SqlStatement declaration(Span text) {
    return parse(
        text, SqlBaseParser::declaration, (tree, nodes) -> new DdlBuilder(nodes).visit(tree));
  }

  /** Returns a name in double quotes only if it would not parse without them. */
  public static String quoteIfNeeded(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\d_]*") && !SqlKeywords.isReserved(name)
        ? name
        : Quoting.identifier(name);
  }

  private static <C, T> T parse(
      Span text, Function<SqlBaseParser, C> rule, BiFunction<C, NodeFactory, T> build) {
    return parse(text, List.of(), rule, build);
  }

  private static <C, T> T parse(
      Span text,
      List<ParameterValue> values,
      Function<SqlBaseParser, C> rule,
      BiFunction<C, NodeFactory, T> build) {
    try {
      BoundedParser parser = new BoundedParser(text);
      C tree = parser.parse(rule);
      return build.apply(tree, new NodeFactory(text.source(), parser.parameters(), values));
    } catch (StackOverflowError e) {
      throw SyntaxLimits.tooDeep(text);
    }
  }
}
