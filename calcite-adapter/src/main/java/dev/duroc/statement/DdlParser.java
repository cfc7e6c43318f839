package dev.duroc.statement;

import com.google.common.collect.ImmutableList;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.ViewDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.statement.SqlStatement.Header;
import dev.duroc.statement.SqlStatement.IfExists;
import java.util.ArrayList;
import java.util.List;

/** Parses what follows CREATE, ALTER or DROP. */
final class DdlParser {
  private DdlParser() {}

  static SqlStatement create(SqlTokenStream tokens) {
    if (tokens.accept("SEQUENCE")) {
      return sequence(tokens);
    }
    IfExists ifExists = tokens.accept("OR", "REPLACE") ? IfExists.REPLACE : IfExists.FAIL;
    boolean temporary =
        tokens.accept("TEMP") || tokens.accept("TEMPORARY") || tokens.accept("LOCAL", "TEMPORARY");
    boolean external = tokens.accept("EXTERNAL");
    tokens.accept("UNLOGGED");
    boolean view = isView(tokens, "CREATE");
    if (tokens.accept("IF", "NOT", "EXISTS")) {
      ifExists = IfExists.KEEP;
    }
    Header header = new Header(QualifiedNames.table(tokens), temporary, external, ifExists);
    if (view) {
      return new SqlStatement.CreateView(header, ViewDefinition.parse(header.name(), tokens));
    } else if (tokens.peek().is("LIKE") || tokens.peek(1).is("LIKE")) {
      throw Diagnostic.unsupported("CREATE TABLE with LIKE")
          .fix("write `AS SELECT * FROM other LIMIT 0`")
          .toException();
    } else if (!tokens.peek().is("(") || tokens.peek(2).is(",", ")")) {
      return createAs(header, tokens);
    }
    TableDefinition definition = TableDefinition.parse(header.name(), tokens);
    if (tokens.accept("AS", "LOAD")) {
      return new SqlStatement.CreateTableLoad(header, definition, load(tokens));
    } else if (tokens.peek().is("AS", "SELECT")) {
      throw Diagnostic.unsupported("CREATE TABLE with both types and a query")
          .at(tokens.peek().span())
          .fix("end the statement before this, and fill the table with INSERT")
          .toException();
    }
    return new SqlStatement.CreateTable(header, definition);
  }

  private static Operator.Load load(SqlTokenStream tokens) {
    StringLiteral path = text(tokens);
    FunctionSpec loader = null;
    if (tokens.accept("USING")) {
      Span name = tokens.peek().span().to(tokens.qualifiedName().span());
      ImmutableList.Builder<StringLiteral> arguments = ImmutableList.builder();
      if (tokens.accept("(") && !tokens.accept(")")) {
        do {
          arguments.add(text(tokens));
        } while (tokens.accept(","));
        tokens.expect(")");
      }
      loader = new FunctionSpec(name, new Name(name, name.text()), arguments.build());
    }
    return new Operator.Load(path.span(), path, loader, ImmutableList.of());
  }

  private static StringLiteral text(SqlTokenStream tokens) {
    SqlToken token = tokens.expect(SqlToken.Type.STRING, "a string in quotes");
    return new StringLiteral(token.span(), token.unquoted());
  }

  private static SqlStatement createAs(Header header, SqlTokenStream tokens) {
    List<SqlToken> columns = tokens.names();
    if (tokens.atEnd()) {
      throw tokens.expected(
          columns.isEmpty() ? "the columns in parentheses, or AS" : "a type after each column");
    }
    StringBuilder options = new StringBuilder();
    while (!tokens.atEnd() && !tokens.accept("AS") && !tokens.peek().is("SELECT")) {
      boolean format = tokens.accept("STORED", "AS");
      options.append(format ? " STORED AS " : " ");
      options.append(tokens.upTo("AS", "AS", "SELECT", format ? "AS" : "STORED").text());
    }
    return new SqlStatement.CreateTableAs(
        header, columns, options.toString(), tokens.upTo("AS and a query"));
  }

  /** A column that uses a sequence becomes a SERIAL, so the sequence itself need not be kept. */
  private static SqlStatement sequence(SqlTokenStream tokens) {
    requireCountingFromOne(tokens.upTo("a name", "CREATE", "INSERT", "ALTER"));
    return new SqlStatement.Ignored();
  }

  private static void requireCountingFromOne(Span options) {
    for (SqlTokenStream tokens = new SqlTokenStream(options); !tokens.atEnd(); tokens.next()) {
      if (tokens.peek().is("START", "RESTART", "INCREMENT", "MINVALUE")
          && !tokens.peek(-1).is("NO")) {
        SqlToken value = tokens.peek(tokens.peek(1).is("WITH", "BY") ? 2 : 1);
        if (!value.text().equals("1")) {
          throw Diagnostic.unsupported("a sequence that does not count 1, 2, 3")
              .at(value.span())
              .fix("give the first row its number; later ones count on from the highest")
              .toException();
        }
      }
    }
  }

  static SqlStatement alter(SqlTokenStream tokens) {
    if (tokens.accept("SEQUENCE")) {
      return sequence(tokens);
    } else if (!tokens.accept("TABLE")) {
      throw StatementParser.unsupported(tokens.peek(), "after ALTER");
    }
    tokens.accept("ONLY");
    SqlToken table = QualifiedNames.table(tokens);
    if (tokens.accept("OWNER", "TO")
        || tokens.accept("DISABLE", "KEYS")
        || tokens.accept("ENABLE", "KEYS")) {
      return StatementParser.ignoringRest(tokens, new SqlStatement.Ignored());
    } else if (tokens.peek().is("ALTER")
        && (tokens.peek(5).is("NEXTVAL") || tokens.peek(4).is("GENERATED"))) {
      Span numbering =
          tokens.next().span().to(tokens.upTo("COLUMN", "CREATE", "INSERT", "ALTER", ","));
      requireCountingFromOne(numbering);
      return new SqlStatement.AlterTable(table, numbering);
    } else if (!tokens.peek().is("ADD")) {
      throw Diagnostic.unsupported("any ALTER TABLE but ADD")
          .at(tokens.peek().span())
          .fix("recreate the table: `CREATE OR REPLACE TABLE name AS SELECT ...`")
          .toException();
    }
    return new SqlStatement.AlterTable(table, tokens.upTo("ADD", "CREATE", "INSERT", "ALTER"));
  }

  static SqlStatement drop(SqlTokenStream tokens) {
    if (tokens.accept("DATABASE") || tokens.accept("SCHEMA")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return StatementParser.ignoringRest(
          tokens, new SqlStatement.DropDatabase(tokens.name(), ifExists));
    }
    boolean view = isView(tokens, "DROP");
    boolean ifExists = tokens.accept("IF", "EXISTS");
    List<SqlToken> names = tableNames(tokens);
    tokens.accept("CONSTRAINTS");
    tokens.accept("PURGE");
    return new SqlStatement.Drop(view, ifExists, names);
  }

  /** Parses the names that follow DROP or TRUNCATE, and any CASCADE or RESTRICT. */
  static List<SqlToken> tableNames(SqlTokenStream tokens) {
    List<SqlToken> names = new ArrayList<>();
    do {
      names.add(QualifiedNames.table(tokens));
    } while (tokens.accept(","));
    tokens.accept("CASCADE");
    tokens.accept("RESTRICT");
    return names;
  }

  private static boolean isView(SqlTokenStream tokens, String verb) {
    if (tokens.atEnd()) {
      throw tokens.expected("TABLE or VIEW");
    } else if (!tokens.peek().is("TABLE", "VIEW")) {
      throw StatementParser.unsupported(tokens.peek(), "after " + verb);
    }
    return tokens.next().is("VIEW");
  }
}
