package dev.duroc.translate.pig.plan;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/** Locates the parts of a clause in the SQL text. */
final class ClauseSplitter {
  private static final String[] JOIN_WORDS = {
    "NATURAL", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "JOIN"
  };

  private ClauseSplitter() {}

  /** The conjuncts that follow the first {@code keyword} in a span, if it has that keyword. */
  static List<Span> conditions(Span clause, String keyword) {
    SqlTokenStream tokens = new SqlTokenStream(clause);
    while (!tokens.atEnd() && !tokens.peek().is(keyword)) {
      tokens.skip();
    }
    tokens.next();
    List<Span> conditions = new ArrayList<>();
    boolean alternatives = false;
    while (!tokens.atEnd()) {
      Span start = tokens.peek().span();
      int cases = 0;
      int ranges = 0;
      for (; !tokens.atEnd() && (cases + ranges > 0 || !tokens.peek().is("AND")); tokens.skip()) {
        SqlToken token = tokens.peek();
        cases += token.is("CASE") ? 1 : token.is("END") && cases > 0 ? -1 : 0;
        ranges += cases > 0 ? 0 : token.is("BETWEEN") ? 1 : token.is("AND") ? -1 : 0;
        alternatives |= cases == 0 && token.is("OR");
      }
      conditions.add(start.to(tokens.peek(-1).span()));
      tokens.next();
    }
    return alternatives ? List.of(conditions.get(0).to(Util.last(conditions))) : conditions;
  }

  /**
   * The {@code JOIN item ON condition} that introduces an item of a FROM clause. Empty for a comma
   * join.
   */
  static Optional<Span> join(Span from, Span item) {
    for (SqlTokenStream tokens = new SqlTokenStream(from); !tokens.atEnd(); ) {
      Span start = tokens.peek().span();
      boolean joins = startsJoin(tokens);
      do {
        tokens.skip();
      } while (!tokens.atEnd()
          && !tokens.peek().is(",")
          && (!startsJoin(tokens) || tokens.peek(-1).is(JOIN_WORDS)));
      Span phrase = start.to(tokens.peek(-1).span());
      if (contains(phrase, item)) {
        return joins ? Optional.of(phrase) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  /** The window function calls in a clause, excluding those in its subqueries. */
  static List<Span> windowFunctions(Span clause) {
    List<Span> calls = new ArrayList<>();
    Deque<Span> open = new ArrayDeque<>();
    Span function = clause;
    for (SqlTokenStream tokens = new SqlTokenStream(clause); !tokens.atEnd(); ) {
      if (tokens.peek().is("(") && tokens.peek(1).is("SELECT", "WITH")) {
        tokens.skip();
      } else if (tokens.accept("OVER")) {
        tokens.skip();
        calls.add(function.to(tokens.peek(-1).span()));
      } else if (tokens.accept("(")) {
        open.push(tokens.peek(-2).is("FILTER") ? function : tokens.peek(-2).span());
      } else if (tokens.next().is(")") && !open.isEmpty()) {
        function = open.pop();
      }
    }
    return calls;
  }

  /** The first UNION, INTERSECT or EXCEPT after a span, including any ALL. */
  static Optional<Span> setOperator(Span before, Span query) {
    if (!contains(query, before)) {
      return Optional.empty();
    }
    SqlTokenStream tokens = new SqlTokenStream(query.source().span(before.end(), query.end()));
    while (!tokens.atEnd()) {
      SqlToken word = tokens.next();
      if (word.is("UNION", "INTERSECT", "EXCEPT", "MINUS")) {
        return Optional.of(
            tokens.peek().is("ALL") ? word.span().to(tokens.peek().span()) : word.span());
      }
    }
    return Optional.empty();
  }

  static boolean contains(Span outer, Span inner) {
    return outer.source().equals(inner.source())
        && outer.start() <= inner.start()
        && inner.end() <= outer.end();
  }

  private static boolean startsJoin(SqlTokenStream tokens) {
    int words = 0;
    while (tokens.peek(words).is(JOIN_WORDS) && !tokens.peek(words).is("JOIN")) {
      words++;
    }
    return tokens.peek(words).is("JOIN");
  }
}
