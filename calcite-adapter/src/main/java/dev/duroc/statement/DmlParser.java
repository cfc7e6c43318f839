package dev.duroc.statement;

import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses what follows INSERT, LOAD, UPDATE, DELETE or TRUNCATE. */
final class DmlParser {
  /** Hive's default field delimiter. */
  private static final char CONTROL_A = '\u0001';

  private static final String[] AFTER_ASSIGNMENTS = {"WHERE", "RETURNING"};

  private DmlParser() {}

  static SqlStatement insert(SqlTokenStream tokens) {
    if (tokens.peek().is("IGNORE", "OR", "ALL")) {
      throw StatementParser.unsupported(tokens.peek(), "after INSERT");
    }
    boolean overwrite = tokens.accept("OVERWRITE");
    boolean local = overwrite && tokens.accept("LOCAL", "DIRECTORY");
    if (local || (overwrite && tokens.accept("DIRECTORY"))) {
      return intoDirectory(tokens, local);
    }
    tokens.accept("INTO");
    tokens.accept("TABLE");
    SqlToken table = QualifiedNames.table(tokens);
    if (tokens.peek().is("PARTITION")) {
      throw StatementParser.unsupported(tokens.peek(), "in INSERT");
    } else if (tokens.accept("DEFAULT", "VALUES")) {
      return new SqlStatement.InsertValues(
          table, overwrite, List.of(), List.of(List.of()), onConflict(tokens));
    }
    List<SqlToken> columns = StatementParser.startsQuery(tokens) ? List.of() : tokens.names();
    if (tokens.accept("VALUES")) {
      return new SqlStatement.InsertValues(
          table, overwrite, columns, rows(tokens), onConflict(tokens));
    } else if (!StatementParser.startsQuery(tokens)) {
      throw tokens.expected("VALUES or a query");
    }
    return new SqlStatement.InsertQuery(
        table, overwrite, columns, query(tokens), onConflict(tokens));
  }

  /**
   * Consumes the query of an INSERT. The ON of a join is part of the query, but that of ON CONFLICT
   * is not.
   */
  private static Span query(SqlTokenStream tokens) {
    Span query = tokens.upTo("a query", "ON");
    while (tokens.peek().is("ON")
        && !(tokens.peek(1).is("CONFLICT") && tokens.peek(2).is("(", "DO", "ON"))) {
      tokens.next();
      query = query.to(tokens.upTo("a condition", "ON"));
    }
    return query;
  }

  private static SqlStatement.@Nullable OnConflict onConflict(SqlTokenStream tokens) {
    SqlToken first = tokens.peek();
    if (!tokens.accept("ON", "CONFLICT")) {
      return null;
    }
    List<SqlToken> key = tokens.names();
    if (!tokens.accept("DO", "NOTHING")) {
      throw Diagnostic.unsupported("any ON CONFLICT but `[(column, ...)] DO NOTHING`")
          .at(first.span().to(tokens.peek().span()))
          .fix("UPDATE the rows that are there, and then INSERT with `ON CONFLICT DO NOTHING`")
          .toException();
    }
    return new SqlStatement.OnConflict(first.span().to(tokens.peek(-1).span()), key);
  }

  private static List<List<ValuesItem>> rows(SqlTokenStream tokens) {
    List<List<ValuesItem>> rows = new ArrayList<>();
    do {
      List<ValuesItem> row = new ArrayList<>();
      tokens.expect("(");
      do {
        row.add(ValuesItem.parse(tokens));
      } while (tokens.accept(","));
      tokens.expect(")");
      rows.add(row);
    } while (tokens.accept(","));
    return rows;
  }

  private static SqlStatement intoDirectory(SqlTokenStream tokens, boolean local) {
    SqlToken path = path(tokens);
    char delimiter = CONTROL_A;
    if (tokens.accept("ROW", "FORMAT", "DELIMITED")
        && tokens.accept("FIELDS", "TERMINATED", "BY")) {
      delimiter = TableDefinition.delimiter(tokens);
    }
    tokens.accept("LINES", "TERMINATED", "BY");
    if (tokens.peek(-1).is("BY") && tokens.peek().unquoted().equals("\\n")) {
      tokens.next();
    }
    tokens.accept("STORED", "AS", "TEXTFILE");
    return new SqlStatement.InsertDirectory(path, local, delimiter, tokens.upTo("a query"));
  }

  static SqlStatement load(SqlTokenStream tokens) {
    tokens.expect("DATA");
    boolean local = tokens.accept("LOCAL");
    tokens.expect("INPATH");
    SqlToken path = path(tokens);
    boolean overwrite = tokens.accept("OVERWRITE");
    tokens.expect("INTO");
    tokens.accept("TABLE");
    return new SqlStatement.LoadData(path, local, overwrite, QualifiedNames.table(tokens));
  }

  static SqlStatement update(SqlTokenStream tokens) {
    SqlToken table = QualifiedNames.table(tokens);
    SqlToken alias = alias(tokens, table);
    tokens.expect("SET");
    List<SqlStatement.Assignment> assignments = new ArrayList<>();
    do {
      SqlToken column = assignmentTarget(tokens, alias);
      tokens.expect("=");
      assignments.add(
          new SqlStatement.Assignment(column, ValuesItem.parse(tokens, AFTER_ASSIGNMENTS)));
    } while (tokens.accept(","));
    return new SqlStatement.Update(table, alias, assignments, condition(tokens));
  }

  /**
   * Parses the target column of an assignment. MySQL allows it to be qualified by the table's name.
   */
  private static SqlToken assignmentTarget(SqlTokenStream tokens, SqlToken alias) {
    if (tokens.peek(1).is(".")) {
      if (!tokens.peek().unquoted().equalsIgnoreCase(alias.unquoted())) {
        throw tokens.expected("a column of `" + alias.unquoted() + "`");
      }
      tokens.next();
      tokens.next();
    }
    return tokens.name();
  }

  static SqlStatement delete(SqlTokenStream tokens) {
    tokens.expect("FROM");
    SqlToken table = QualifiedNames.table(tokens);
    return new SqlStatement.Delete(table, alias(tokens, table), condition(tokens));
  }

  static SqlStatement truncate(SqlTokenStream tokens) {
    tokens.accept("TABLE");
    return new SqlStatement.Truncate(DdlParser.tableNames(tokens));
  }

  /**
   * Parses an optional alias. A lone word is not an alias: {@code DELETE FROM t WHER} must not
   * delete every row.
   */
  private static SqlToken alias(SqlTokenStream tokens, SqlToken table) {
    boolean named = tokens.accept("AS") || tokens.peek(1).is("SET", "WHERE");
    return named ? tokens.name() : table;
  }

  private static @Nullable Span condition(SqlTokenStream tokens) {
    return tokens.accept("WHERE") ? tokens.upTo("a condition", "RETURNING", ",") : null;
  }

  private static SqlToken path(SqlTokenStream tokens) {
    return tokens.peek().text().startsWith("\"")
        ? tokens.next()
        : tokens.expect(SqlToken.Type.STRING, "a path in quotes");
  }
}
