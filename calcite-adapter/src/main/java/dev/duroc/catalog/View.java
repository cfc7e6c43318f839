package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a CREATE VIEW statement says.
 *
 * @param columns the names that it gives to the first columns of the query, if any
 * @param body all that follows the name
 * @param query the query, or the path of the script
 * @param script the path that follows {@code USING PIG}, if the view is a Pig Latin script
 */
public record View(
    Token name, List<String> columns, Span body, Span query, @Nullable Token script) {
  /** Takes what follows a view's name. */
  public static View parse(Token name, Tokens tokens) {
    Span start = tokens.peek().span();
    List<String> columns = tokens.names().stream().map(Token::unquoted).toList();
    if (tokens.accept("COMMENT")) {
      tokens.next();
    }
    if (tokens.accept("USING", "PIG")) {
      Token script = tokens.expect(Token.Type.STRING, "the path of a script in quotes");
      return new View(name, columns, start.to(script.span()), script.span(), script);
    }
    tokens.expect("AS");
    Span query = tokens.upTo("a query", "CREATE");
    return new View(name, columns, start.to(query), query, null);
  }
}
