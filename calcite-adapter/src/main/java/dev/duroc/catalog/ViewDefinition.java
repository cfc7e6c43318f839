package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed CREATE VIEW statement.
 *
 * @param columns the names that it assigns to the first columns of the query, if any
 * @param body everything after the name
 * @param query the query, or the path of the script
 * @param script the path that follows {@code USING PIG}, if the view is a Pig Latin script
 */
public record ViewDefinition(
    SqlToken name, List<String> columns, Span body, Span query, @Nullable SqlToken script) {
  /** Parses the rest of the statement, after the view's name. */
  public static ViewDefinition parse(SqlToken name, SqlTokenStream tokens) {
    Span start = tokens.peek().span();
    List<String> columns = tokens.names().stream().map(SqlToken::unquoted).toList();
    if (tokens.accept("COMMENT")) {
      tokens.next();
    }
    if (tokens.accept("USING", "PIG")) {
      SqlToken script = tokens.expect(SqlToken.Type.STRING, "the path of a script in quotes");
      return new ViewDefinition(name, columns, start.to(script.span()), script.span(), script);
    }
    tokens.expect("AS");
    Span query = tokens.upTo("a query", "CREATE");
    return new ViewDefinition(name, columns, start.to(query), query, null);
  }
}
