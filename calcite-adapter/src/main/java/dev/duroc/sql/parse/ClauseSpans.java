package dev.duroc.sql.parse;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The source span of each clause of one SELECT. */
public record ClauseSpans(Map<Clause, Span> spans) {
  /** The keywords after which a comma no longer separates the tables of a FROM clause. */
  static final String[] AFTER_FROM =
      "SELECT WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT VALUES"
          .split(" ", -1);

  /** A clause. {@link #LIMIT} includes OFFSET and FETCH. */
  public enum Clause {
    SELECT,
    FROM,
    WHERE,
    GROUP,
    HAVING,
    WINDOW,
    QUALIFY,
    ORDER,
    LIMIT
  }

  /**
   * Finds the clauses of the SELECT at the start of {@code text}, stopping where that SELECT ends.
   */
  public static ClauseSpans read(Span text) {
    Map<Clause, Span> spans = new EnumMap<>(Clause.class);
    SqlTokenStream tokens = new SqlTokenStream(text);
    Clause current = Clause.SELECT;
    while (tokens.peek().is("(")) {
      tokens.next();
    }
    while (!tokens.atEnd()
        && !tokens.peek().is(")", ";", "UNION", "INTERSECT", "EXCEPT", "MINUS")) {
      SqlToken first = tokens.peek();
      current = startingAt(tokens).orElse(current);
      tokens.skip();
      spans.merge(current, first.span().to(tokens.peek(-1).span()), Span::to);
    }
    return new ClauseSpans(spans);
  }

  public Optional<Span> get(Clause clause) {
    return Optional.ofNullable(spans.get(clause));
  }

  private static Optional<Clause> startingAt(SqlTokenStream tokens) {
    SqlToken word = tokens.peek();
    if (word.type() != SqlToken.Type.WORD || tokens.peek(-1).is(".", "AS")) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (word.text().toUpperCase(Locale.ROOT)) {
          case "FROM" -> tokens.peek(-1).is("DISTINCT") ? null : Clause.FROM;
          case "WHERE" -> Clause.WHERE;
          case "GROUP" -> tokens.peek(1).is("BY") ? Clause.GROUP : null;
          case "HAVING" -> Clause.HAVING;
          case "WINDOW" -> tokens.peek(2).is("AS") ? Clause.WINDOW : null;
          case "QUALIFY" -> Clause.QUALIFY;
          case "ORDER" -> Clause.ORDER;
          case "LIMIT", "OFFSET", "FETCH" -> Clause.LIMIT;
          default -> null;
        });
  }
}
