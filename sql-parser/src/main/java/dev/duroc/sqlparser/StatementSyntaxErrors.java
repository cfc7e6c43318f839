package dev.duroc.sqlparser;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.misc.IntervalSet;

/**
 * Explains a syntax error in a statement that is not a query, outside its queries and expressions.
 *
 * @param tokens positioned at the token that the parser rejected
 */
record StatementSyntaxErrors(SqlToken first, SqlTokenStream tokens, RecognitionException failure) {
  Optional<Diagnostic> explain() {
    SqlToken token = tokens.peek();
    if (!first.is(
        "CREATE",
        "ALTER",
        "DROP",
        "INSERT",
        "UPDATE",
        "DELETE",
        "MERGE",
        "BEGIN",
        "START",
        "COMMIT",
        "ROLLBACK",
        "RENAME",
        "TRUNCATE",
        "LOAD",
        "SHOW",
        "SET",
        "USE")) {
      return Optional.empty();
    } else if (token.is("RETURNING")
        || (token.is("PARTITION") && !first.is("INSERT"))
        || (token.is("LIMIT", "ORDER") && first.is("UPDATE", "DELETE") && !hasSeen("SELECT"))
        || (token.is("FROM", "USING", "ON", "TO") && !isInQuery() && !first.is("SHOW"))) {
      return unsupported(token, "in this statement");
    } else if (isInQuery()) {
      return Optional.empty();
    }
    if (first.is("DELETE") && tokens.peek(-3).is("FROM", ".") && tokens.peek(-1).isName()) {
      // The word after the table could have been its alias.
      return Optional.of(SqlSyntaxErrors.expected("`;`", tokens.peek(-1)).diagnostic());
    }
    return unsupportedForm()
        .or(() -> Optional.of(SqlSyntaxErrors.expected(expectation(), token).diagnostic()));
  }

  private boolean isInQuery() {
    return hasSeen("SELECT") || hasSeen("WHERE");
  }

  private Optional<Diagnostic> unsupportedForm() {
    SqlToken token = tokens.peek();
    SqlToken last = tokens.peek(-1);
    if (first.is("INSERT") && (last.equals(first) ? token : last).is("OR", "FIRST")) {
      return unsupported(last.equals(first) ? token : last, "after INSERT");
    } else if (first.is("CREATE", "ALTER", "DROP")
        && token.isName()
        && (last.equals(first) || last.is("REPLACE", "TEMP", "TEMPORARY"))) {
      return unsupported(token, "after " + first.text().toUpperCase(Locale.ROOT));
    } else if (first.is("ALTER") && last.is("PARTITION") && !hasSeen("ADD")) {
      return Optional.of(
          Diagnostic.unsupported("altering or dropping a partition")
              .at(last.span())
              .fix("empty it with INSERT OVERWRITE, from a query that has no rows"));
    } else if (first.is("ALTER") && token.isName() && !hasSeen("ADD") && !last.is("TABLE")) {
      return Optional.of(
          Diagnostic.unsupported("this form of ALTER TABLE")
              .at(token.span())
              .fix("recreate the table: `CREATE OR REPLACE TABLE name AS SELECT ...`"));
    }
    return first.is("CREATE") && tokens.peek(-2).is("LIKE")
        ? Optional.of(SqlSyntaxErrors.createTableLike(tokens.peek(-2)).diagnostic())
        : Optional.empty();
  }

  private String expectation() {
    SqlToken last = tokens.peek(-1);
    if (last.equals(first)) {
      return switch (first.text().toUpperCase(Locale.ROOT)) {
        case "CREATE", "ALTER", "DROP" -> "TABLE or VIEW";
        case "SHOW" -> "TABLES, VIEWS, KEYS, COLUMNS FROM, CREATE TABLE or a setting";
        case "DELETE" -> "`FROM`";
        default -> "a name";
      };
    } else if (last.is("TABLE", "VIEW", "INTO", "FROM", "EXISTS", "SET", ".")) {
      return "a name";
    } else if (last.is("INPATH", "DIRECTORY", "LOCATION", "PIG")) {
      return "a path in quotes";
    } else if (first.is("CREATE") && !hasSeen("AS")) {
      return expectationInCreate();
    } else if (first.is("INSERT") && !hasSeen("VALUES")) {
      return "VALUES or a query";
    } else if (last.is("=", "(", ",") && first.is("INSERT", "UPDATE")) {
      return "a value";
    } else if (last.is("AS")) {
      return "a query";
    }
    IntervalSet expected = failure.getExpectedTokens();
    String only =
        expected.size() == 1 ? SqlBaseParser.VOCABULARY.getLiteralName(expected.get(0)) : null;
    return only == null ? "`;`" : only.replace('\'', '`');
  }

  private String expectationInCreate() {
    SqlToken last = tokens.peek(-1);
    if (hasSeen("VIEW")) {
      return "`AS`";
    } else if (!hasSeen("(")) {
      return "the columns in parentheses, or AS";
    } else if (last.is("(", ",")) {
      return "a name";
    } else if (last.isName() && tokens.peek(-2).is("(", ",")) {
      return "a type";
    }
    return tokens.atEnd() ? "a type after each column" : "`;`";
  }

  private boolean hasSeen(String word) {
    return IntStream.iterate(-1, back -> back - 1)
        .mapToObj(tokens::peek)
        .takeWhile(token -> token.type() != SqlToken.Type.END)
        .anyMatch(token -> token.is(word));
  }

  private static Optional<Diagnostic> unsupported(SqlToken word, String where) {
    return Optional.of(Diagnostic.unsupported("`" + word.text() + "` " + where).at(word.span()));
  }
}
