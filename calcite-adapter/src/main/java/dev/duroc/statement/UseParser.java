package dev.duroc.statement;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.duroc.catalog.Catalog;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.Optional;

/** Parses the statements that choose the default database or schema for unqualified names. */
final class UseParser {
  private UseParser() {}

  /** Parses USE or an equivalent statement, up to and including the name, if one comes next. */
  static Optional<SqlStatement.Use> parse(SqlTokenStream tokens) {
    if (tokens.accept("USE") || tokens.accept("\\", "c") || tokens.accept("\\", "connect")) {
      return Optional.of(
          firstIn(tokens.upTo("the name of a database", StatementParser.STATEMENT_STARTS)));
    } else if (tokens.accept("SET", "search_path")
        || tokens.accept("SET", "SESSION", "search_path")) {
      if (!tokens.accept("TO")) {
        tokens.expect("=");
      }
      return Optional.of(
          firstIn(tokens.upTo("the name of a schema", StatementParser.STATEMENT_STARTS)));
    }
    SqlToken setting = tokens.peek(5);
    return setting.text().equals("'search_path'")
            && tokens.accept("SELECT", "pg_catalog", ".", "set_config", "(")
        ? Optional.of(firstIn(tokens.peek(2).span()))
        : Optional.empty();
  }

  /**
   * Returns the first user schema in a list. A search path may also list schemas that hold none of
   * the user's tables.
   */
  private static SqlStatement.Use firstIn(Span names) {
    String first =
        Splitter.on(',')
            .trimResults(CharMatcher.anyOf("'\"`[]").or(CharMatcher.whitespace()))
            .omitEmptyStrings()
            .splitToStream(names.text())
            .filter(name -> !name.matches("(?i)\\$user|pg_catalog|pg_temp"))
            .findFirst()
            .orElse(Catalog.SCHEMA);
    return new SqlStatement.Use(first, names);
  }
}
