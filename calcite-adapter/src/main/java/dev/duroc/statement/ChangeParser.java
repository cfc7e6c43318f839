package dev.duroc.statement;

import dev.duroc.catalog.Declaration;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses what follows INSERT, LOAD, UPDATE, DELETE or TRUNCATE. */
final class ChangeParser {
  /** What Hive puts between fields unless it is told otherwise. */
  private static final char CONTROL_A = '\u0001';

  private static final String[] AFTER_ASSIGNMENTS = {"WHERE", "RETURNING"};

  private ChangeParser() {}

  static SqlStatement insert(Tokens tokens) {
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
    Token table = QualifiedNames.table(tokens);
    if (tokens.peek().is("PARTITION")) {
      throw StatementParser.unsupported(tokens.peek(), "in INSERT");
    } else if (tokens.accept("DEFAULT", "VALUES")) {
      return new SqlStatement.InsertValues(
          table, overwrite, List.of(), List.of(List.of()), onConflict(tokens));
    }
    List<Token> columns = StatementParser.startsQuery(tokens) ? List.of() : tokens.names();
    if (tokens.accept("VALUES")) {
      return new SqlStatement.InsertValues(
          table, overwrite, columns, rows(tokens), onConflict(tokens));
    } else if (!StatementParser.startsQuery(tokens)) {
      throw tokens.expected("VALUES or a query");
    }
    return new SqlStatement.InsertQuery(
        table, overwrite, columns, query(tokens), onConflict(tokens));
  }

  /** The ON of a join is part of the query, and that of ON CONFLICT is not. */
  private static Span query(Tokens tokens) {
    Span query = tokens.upTo("a query", "ON");
    while (tokens.peek().is("ON")
        && !(tokens.peek(1).is("CONFLICT") && tokens.peek(2).is("(", "DO", "ON"))) {
      tokens.next();
      query = query.to(tokens.upTo("a condition", "ON"));
    }
    return query;
  }

  private static SqlStatement.@Nullable OnConflict onConflict(Tokens tokens) {
    Token first = tokens.peek();
    if (!tokens.accept("ON", "CONFLICT")) {
      return null;
    }
    List<Token> key = tokens.names();
    if (!tokens.accept("DO", "NOTHING")) {
      throw Diagnostic.unsupported("any ON CONFLICT but `[(column, ...)] DO NOTHING`")
          .at(first.span().to(tokens.peek().span()))
          .fix("UPDATE the rows that are there, and then INSERT with `ON CONFLICT DO NOTHING`")
          .toException();
    }
    return new SqlStatement.OnConflict(first.span().to(tokens.peek(-1).span()), key);
  }

  private static List<List<Cell>> rows(Tokens tokens) {
    List<List<Cell>> rows = new ArrayList<>();
    do {
      List<Cell> row = new ArrayList<>();
      tokens.expect("(");
      do {
        row.add(Cell.parse(tokens));
      } while (tokens.accept(","));
      tokens.expect(")");
      rows.add(row);
    } while (tokens.accept(","));
    return rows;
  }

  private static SqlStatement intoDirectory(Tokens tokens, boolean local) {
    Token path = path(tokens);
    char delimiter = CONTROL_A;
    if (tokens.accept("ROW", "FORMAT", "DELIMITED")
        && tokens.accept("FIELDS", "TERMINATED", "BY")) {
      delimiter = Declaration.delimiter(tokens);
    }
    tokens.accept("LINES", "TERMINATED", "BY");
    if (tokens.peek(-1).is("BY") && tokens.peek().unquoted().equals("\\n")) {
      tokens.next();
    }
    tokens.accept("STORED", "AS", "TEXTFILE");
    return new SqlStatement.InsertDirectory(path, local, delimiter, tokens.upTo("a query"));
  }

  static SqlStatement load(Tokens tokens) {
    tokens.expect("DATA");
    boolean local = tokens.accept("LOCAL");
    tokens.expect("INPATH");
    Token path = path(tokens);
    boolean overwrite = tokens.accept("OVERWRITE");
    tokens.expect("INTO");
    tokens.accept("TABLE");
    return new SqlStatement.LoadData(path, local, overwrite, QualifiedNames.table(tokens));
  }

  static SqlStatement update(Tokens tokens) {
    Token table = QualifiedNames.table(tokens);
    Token alias = alias(tokens, table);
    tokens.expect("SET");
    List<SqlStatement.Assignment> assignments = new ArrayList<>();
    do {
      Token column = assigned(tokens, alias);
      tokens.expect("=");
      assignments.add(new SqlStatement.Assignment(column, Cell.parse(tokens, AFTER_ASSIGNMENTS)));
    } while (tokens.accept(","));
    return new SqlStatement.Update(table, alias, assignments, condition(tokens));
  }

  /** MySQL lets the table's name stand before that of the column. */
  private static Token assigned(Tokens tokens, Token alias) {
    if (tokens.peek(1).is(".")) {
      if (!tokens.peek().unquoted().equalsIgnoreCase(alias.unquoted())) {
        throw tokens.expected("a column of `" + alias.unquoted() + "`");
      }
      tokens.next();
      tokens.next();
    }
    return tokens.name();
  }

  static SqlStatement delete(Tokens tokens) {
    tokens.expect("FROM");
    Token table = QualifiedNames.table(tokens);
    return new SqlStatement.Delete(table, alias(tokens, table), condition(tokens));
  }

  static SqlStatement truncate(Tokens tokens) {
    tokens.accept("TABLE");
    return new SqlStatement.Truncate(DefinitionParser.tableNames(tokens));
  }

  /** A lone word is no alias: {@code DELETE FROM t WHER} must not delete every row. */
  private static Token alias(Tokens tokens, Token table) {
    boolean named = tokens.accept("AS") || tokens.peek(1).is("SET", "WHERE");
    return named ? tokens.name() : table;
  }

  private static @Nullable Span condition(Tokens tokens) {
    return tokens.accept("WHERE") ? tokens.upTo("a condition", "RETURNING", ",") : null;
  }

  private static Token path(Tokens tokens) {
    return tokens.peek().text().startsWith("\"")
        ? tokens.next()
        : tokens.expect(Token.Type.STRING, "a path in quotes");
  }
}
