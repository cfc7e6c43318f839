package dev.duroc.statement;

import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.statement.SqlStatement.Mode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Parses a SQL statement, choosing its kind by its first words. Anything unrecognised is treated as
 * a query.
 */
public final class StatementParser {
  /** The first words of the statements that have no effect, whatever follows. */
  private static final List<String[]> IGNORED =
      Stream.of(
              "SET",
              "PRAGMA",
              "ANALYZE",
              "VACUUM",
              "COMMENT ON",
              "LOCK",
              "UNLOCK",
              "CREATE DATABASE",
              "CREATE SCHEMA",
              "CREATE INDEX",
              "CREATE UNIQUE INDEX",
              "DROP INDEX",
              "DROP SEQUENCE",
              "SELECT pg_catalog . set_config",
              "SELECT pg_catalog . setval")
          .map(words -> words.split(" ", -1))
          .toList();

  /** The words that start a statement, and so reveal a missing semicolon. */
  static final String[] STATEMENT_STARTS = {
    "CREATE", "INSERT", "DROP", "UPDATE", "DELETE", "SELECT"
  };

  private StatementParser() {}

  /** Parses one statement that has no semicolon. */
  public static SqlStatement parse(Span text) {
    Optional<CopyData.Extent> copy = CopyData.at(text.source().text(), text.start());
    if (copy.isPresent()) {
      return CopyParser.parse(text, copy.get());
    }
    SqlTokenStream tokens = new SqlTokenStream(text);
    SqlStatement statement = statement(tokens, text);
    if (!tokens.atEnd()) {
      throw tokens.peek().is("RETURNING", "ON", "PARTITION", "FROM", "USING", "TO")
          ? unsupported(tokens.peek(), "in this statement")
          : tokens.expected("`;`");
    }
    return statement;
  }

  private static SqlStatement statement(SqlTokenStream tokens, Span text) {
    SqlToken first = tokens.peek();
    Optional<SqlStatement.Use> use = UseParser.parse(tokens);
    if (use.isPresent()) {
      return ignoringRest(tokens, use.get());
    } else if (IGNORED.stream().anyMatch(tokens::accept)) {
      return ignoringRest(tokens, new SqlStatement.Ignored());
    }
    tokens.next();
    return switch (first.text().toUpperCase(Locale.ROOT)) {
      case "CREATE" -> DdlParser.create(tokens);
      case "ALTER" -> DdlParser.alter(tokens);
      case "DROP" -> DdlParser.drop(tokens);
      case "INSERT" -> DmlParser.insert(tokens);
      case "UPDATE" -> DmlParser.update(tokens);
      case "DELETE" -> DmlParser.delete(tokens);
      case "TRUNCATE" -> DmlParser.truncate(tokens);
      case "LOAD" -> DmlParser.load(tokens);
      case "BEGIN", "START", "COMMIT", "END" -> {
        tokens.accept("TRANSACTION");
        tokens.accept("WORK");
        yield new SqlStatement.Commit();
      }
      case "ROLLBACK" -> {
        tokens.accept("TRANSACTION");
        tokens.accept("WORK");
        yield new SqlStatement.Rollback();
      }
      case "SHOW" -> show(tokens);
      case "DESCRIBE", "DESC" -> describe(tokens);
      case "EXPLAIN" -> explain(tokens);
      case "ILLUSTRATE" -> new SqlStatement.Query(Mode.ILLUSTRATE, tokens.upTo("a query"));
      case "TRANSLATE" -> new SqlStatement.Query(Mode.TRANSLATE, tokens.upTo("a query"));
      default -> ignoringRest(tokens, new SqlStatement.Query(Mode.ROWS, text));
    };
  }

  private static SqlStatement show(SqlTokenStream tokens) {
    if (tokens.accept("CREATE", "TABLE") || tokens.accept("CREATE", "VIEW")) {
      return new SqlStatement.ShowCreate(QualifiedNames.table(tokens));
    } else if (tokens.accept("COLUMNS", "FROM") || tokens.accept("COLUMNS", "IN")) {
      return new SqlStatement.ShowColumns(QualifiedNames.table(tokens));
    } else if (tokens.accept("KEYS")) {
      boolean ofOne = tokens.accept("FROM") || tokens.accept("IN");
      return new SqlStatement.ShowKeys(
          ofOne ? Optional.of(QualifiedNames.table(tokens)) : Optional.empty());
    }
    boolean views = tokens.accept("VIEWS");
    if (!views && !tokens.accept("TABLES")) {
      throw tokens.expected("TABLES, VIEWS, KEYS, COLUMNS FROM or CREATE TABLE");
    }
    if (tokens.accept("IN") || tokens.accept("FROM")) {
      QualifiedNames.requireDataDirectory(tokens.name());
    }
    boolean all = !tokens.accept("LIKE") && tokens.atEnd();
    return new SqlStatement.ShowTables(
        views, all ? "*" : tokens.expect(SqlToken.Type.STRING, "a pattern in quotes").unquoted());
  }

  private static SqlStatement describe(SqlTokenStream tokens) {
    if (tokens.peek().is("TABLE", "FORMATTED", "EXTENDED") && tokens.peek(1).isName()) {
      tokens.next();
    }
    return startsQuery(tokens)
        ? new SqlStatement.Query(Mode.DESCRIBE, tokens.upTo("a query"))
        : new SqlStatement.ShowColumns(QualifiedNames.table(tokens));
  }

  /**
   * Parses EXPLAIN. The plan of a statement that writes a query's rows is the plan of that query.
   */
  private static SqlStatement explain(SqlTokenStream tokens) {
    boolean analyze = false;
    PlanFormat format = PlanFormat.TEXT;
    boolean listed = tokens.peek().is("(") && tokens.peek(1).is("ANALYZE", "FORMAT", "VERBOSE");
    if (listed) {
      tokens.next();
    }
    while (tokens.peek().is("ANALYZE", "FORMAT", "VERBOSE", "-")
        || (listed && tokens.peek().is(","))) {
      if (tokens.accept("ANALYZE") || tokens.accept("-", "ANALYZE")) {
        analyze = true;
      } else if (tokens.next().is("FORMAT", "-")) {
        if (!tokens.peek().is("TEXT", "DOT", "JSON")) {
          throw tokens.expected("TEXT, DOT or JSON");
        }
        format = PlanFormat.valueOf(tokens.next().text().toUpperCase(Locale.ROOT));
      }
    }
    if (listed && !tokens.accept(")")) {
      throw tokens.expected("ANALYZE, FORMAT or `)`");
    }
    tokens.accept("PLAN", "FOR");
    Span rest = tokens.upTo("a query");
    SqlStatement explained = parse(rest);
    Span query =
        explained instanceof SqlStatement.Query
            ? rest
            : queryOf(explained)
                .orElseThrow(
                    () ->
                        Diagnostic.unsupported("EXPLAIN of a statement that has no query")
                            .at(rest)
                            .toException());
    return new SqlStatement.Explain(query, analyze, format);
  }

  /** Returns the query that a statement shows, writes or defines as a view. */
  public static Optional<Span> queryOf(SqlStatement statement) {
    if (statement instanceof SqlStatement.Query query) {
      return Optional.of(query.query());
    } else if (statement instanceof SqlStatement.InsertQuery insert) {
      return Optional.of(insert.query());
    } else if (statement instanceof SqlStatement.InsertDirectory insert) {
      return Optional.of(insert.query());
    } else if (statement instanceof SqlStatement.CreateTableAs create) {
      return Optional.of(create.query());
    }
    return statement instanceof SqlStatement.CreateView create && create.view().script() == null
        ? Optional.of(create.view().query())
        : Optional.empty();
  }

  /** Returns the position of each {@code ?} in a statement. */
  public static List<Span> parameters(Span text) {
    if (CopyData.at(text.source().text(), text.start()).isPresent()) {
      return List.of();
    }
    return SqlToken.scan(text).stream().filter(token -> token.is("?")).map(SqlToken::span).toList();
  }

  static boolean startsQuery(SqlTokenStream tokens) {
    int word = 0;
    while (tokens.peek(word).is("(")) {
      word++;
    }
    return tokens.peek(word).is("SELECT", "WITH", "VALUES", "TABLE");
  }

  static SqlStatement ignoringRest(SqlTokenStream tokens, SqlStatement statement) {
    while (!tokens.atEnd()) {
      // An ignored statement must not swallow the next one.
      if (!(statement instanceof SqlStatement.Query) && tokens.peek().is(STATEMENT_STARTS)) {
        throw tokens.expected("`;`");
      }
      tokens.next();
    }
    return statement;
  }

  static DurocException unsupported(SqlToken word, String where) {
    return Diagnostic.unsupported("`" + word.text() + "` " + where).at(word.span()).toException();
  }
}
