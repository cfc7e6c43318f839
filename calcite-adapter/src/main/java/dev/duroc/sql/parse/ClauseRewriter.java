package dev.duroc.sql.parse;

import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Rewrites the PostgreSQL and Hive clauses that the Babel parser does not support into syntax that
 * it does. Only single tokens are replaced, so that every position still maps back to the user's
 * text.
 */
public final class ClauseRewriter {
  /** The marker function that wraps the DISTINCT ON keys, as the first item of the SELECT list. */
  public static final String DISTINCT_ON = "DISTINCT ON";

  /** Maps each set-returning function to the function that returns the same values as an array. */
  private static final ImmutableMap<String, String> AS_ARRAY =
      ImmutableMap.<String, String>builder()
          .put("UNNEST", "")
          .put("EXPLODE", "")
          .put("GENERATE_SERIES", "GENERATE_SERIES")
          .put("STRING_TO_TABLE", "STRING_TO_ARRAY")
          .put("REGEXP_SPLIT_TO_TABLE", "REGEXP_SPLIT_TO_ARRAY")
          .put("REGEXP_MATCHES", "$REGEXP_MATCHES")
          .put("GENERATE_SUBSCRIPTS", "$GENERATE_SUBSCRIPTS")
          .put("JSON_ARRAY_ELEMENTS", "$JSON_ARRAY_ELEMENTS")
          .put("JSON_ARRAY_ELEMENTS_TEXT", "$JSON_ARRAY_ELEMENTS_TEXT")
          .put("JSON_OBJECT_KEYS", "$JSON_OBJECT_KEYS")
          .put("JSON_EACH", "$JSON_EACH")
          .put("JSON_EACH_TEXT", "$JSON_EACH_TEXT")
          .put("JSONB_ARRAY_ELEMENTS", "$JSONB_ARRAY_ELEMENTS")
          .put("JSONB_ARRAY_ELEMENTS_TEXT", "$JSONB_ARRAY_ELEMENTS_TEXT")
          .put("JSONB_OBJECT_KEYS", "$JSONB_OBJECT_KEYS")
          .put("JSONB_EACH", "$JSONB_EACH")
          .put("JSONB_EACH_TEXT", "$JSONB_EACH_TEXT")
          .buildOrThrow();

  private static final String[] AFTER_A_TABLE = {
    ",", ")", ";", "ON", "JOIN", "CROSS", "INNER", "LEFT", "RIGHT", "FULL"
  };

  /** The state of one level of parentheses, or of the top level. */
  private static final class Level {
    boolean inFrom;
    boolean sorted;

    /** Whether a SELECT has started and its FROM has not been reached. */
    boolean inSelectList;

    /**
     * Whether this level is the argument list of an aggregate in which the parser does not accept
     * ORDER BY.
     */
    boolean inAggregate;

    Consumer<SqlTokenStream> onClose = tokens -> {};
  }

  private final Map<Integer, String> replacements = new HashMap<>();
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));
  private Level nextLevel = new Level();

  ClauseRewriter(Span statement) {
    for (SqlTokenStream tokens = new SqlTokenStream(statement); !tokens.atEnd(); tokens.next()) {
      SqlToken token = tokens.peek();
      if (token.is("(", "[")) {
        levels.push(nextLevel);
        nextLevel = new Level();
      } else if (token.is(")", "]") && levels.size() > 1) {
        levels.pop().onClose.accept(tokens);
      } else if (token.is("FROM") && !tokens.peek(-1).is("DISTINCT")) {
        levels.element().inFrom = true;
        levels.element().inSelectList = false;
      } else if (token.is("FROM") || token.is(ClauseSpans.AFTER_FROM)) {
        levels.element().inFrom = false;
      }
      rewriteClause(tokens, levels.element());
      KeywordCallRewriter.rewrite(tokens, this::replace);
      JdbcEscapes.rewrite(tokens, this::replace);
    }
  }

  /** If this class rewrites the next token, consumes it and returns its replacement. */
  Optional<String> rewriteNext(SqlTokenStream tokens) {
    return Optional.ofNullable(
        replacements.containsKey(tokens.peek().span().start())
            ? replacements.get(tokens.next().span().start())
            : null);
  }

  private void rewriteClause(SqlTokenStream tokens, Level level) {
    SqlToken token = tokens.peek();
    SqlToken next = tokens.peek(1);
    if (token.is("DISTINCT") && next.is("ON") && tokens.peek(2).is("(")) {
      replace(token, "");
      replace(next, '"' + DISTINCT_ON + '"');
      nextLevel.onClose = closing -> replace(closing.peek(), "),");
    } else if (token.is("WITH") && next.is("TIES")) {
      replace(token, "");
      replace(next, "ONLY");
    } else if (token.is("MATERIALIZED") && next.is("(") && tokens.peek(-1).is("AS", "NOT")) {
      replace(token, "");
      if (tokens.peek(-1).is("NOT")) {
        replace(tokens.peek(-1), "");
      }
    } else if (token.is("[") && next.is("]") && !tokens.peek(-1).is("ARRAY")) {
      replace(token, " ARRAY");
      replace(next, "");
    } else if (token.is("ORDER") && next.is("BY")) {
      level.sorted = true;
      if (level.inAggregate) {
        replace(token, ") WITHIN GROUP (ORDER");
      }
    } else if (token.is("SELECT") && next.is("FROM") && tokens.peek(-2).is("EXISTS")) {
      replace(token, "SELECT 1");
    } else if (token.is("SELECT")) {
      level.inSelectList = true;
    } else if (token.is("WHERE") && level.inSelectList && !tokens.peek(-1).is(".", "AS", "*")) {
      replace(token, " FROM (VALUES (1)) AS \"no table\" WHERE");
    } else if (token.is("GROUPS") && isFrameBound(tokens, next.is("BETWEEN") ? 2 : 1)) {
      replace(
          token,
          (level.sorted ? ", \"" : " ORDER BY \"")
              + InternalOperators.GROUPS.getName()
              + "\"() ROWS");
    } else if (token.type() == SqlToken.Type.WORD && next.is("(") && !tokens.peek(-1).is(".")) {
      String name = token.text().toUpperCase(Locale.ROOT);
      nextLevel.inAggregate =
          ignoresOrder(name) || name.matches("COLLECT_LIST|JSONB?(_OBJECT)?_AGG");
      Optional.ofNullable(AS_ARRAY.get(name))
          .ifPresent(array -> rewriteAsUnnest(array, tokens, level));
    }
  }

  private static boolean isFrameBound(SqlTokenStream tokens, int distance) {
    return tokens.peek(distance + 1).is("PRECEDING", "FOLLOWING", "ROW");
  }

  /**
   * Rewrites {@code f(...)} as {@code UNNEST(array(...))}, where UNNEST is a keyword only in FROM.
   */
  private void rewriteAsUnnest(String array, SqlTokenStream tokens, Level level) {
    SqlToken name = tokens.peek();
    SqlToken before = tokens.peek(-1);
    boolean outer = before.is("OUTER") && tokens.peek(-2).is("VIEW");
    boolean view = outer || (before.is("VIEW") && tokens.peek(-2).is("LATERAL"));
    boolean table = view || (level.inFrom && before.is("FROM", "JOIN", "LATERAL", ","));
    String close = array.isEmpty() ? ")" : "))";
    replace(name, (table ? "UNNEST" : "\"UNNEST\"") + (array.isEmpty() ? "" : "(" + array));
    if (view) {
      replace(tokens.peek(outer ? -3 : -2), outer ? "LEFT" : "CROSS");
      replace(tokens.peek(outer ? -2 : -1), outer ? "" : "JOIN");
      replace(before, "JOIN");
    }
    nextLevel.onClose =
        closing -> {
          SqlToken after = closing.peek(1);
          boolean unnamed =
              after.is(AFTER_A_TABLE)
                  || after.is(ClauseSpans.AFTER_FROM)
                  || after.type() == SqlToken.Type.END;
          String alias = " AS " + name.text().toLowerCase(Locale.ROOT);
          replace(closing.peek(), close + (table && unnamed && !array.isEmpty() ? alias : ""));
          if (view) {
            rewriteViewColumns(closing, outer);
          }
          if (view && array.isEmpty() && !closing.peek(4).is(",")) {
            // A single name refers to the whole element, even if the element has fields.
            replace(name, "LATERAL (SELECT \"UNNEST\"");
            replace(closing.peek(), "))");
          }
        };
  }

  /** Hive's {@code t AS a, b} becomes {@code t (a, b)}. */
  private void rewriteViewColumns(SqlTokenStream closing, boolean outer) {
    if (!closing.peek(2).is("AS") || !closing.peek(3).isName()) {
      throw Diagnostic.error(
              ErrorCode.SYNTAX, "a LATERAL VIEW needs a name for itself and for its column")
          .at(closing.peek(1).span())
          .fix("write `LATERAL VIEW explode(words) w AS word`")
          .toException();
    }
    int last = 3;
    while (closing.peek(last + 1).is(",") && closing.peek(last + 2).isName()) {
      last += 2;
    }
    replace(closing.peek(2), "(");
    replace(
        closing.peek(last),
        Quoting.identifier(closing.peek(last).unquoted()) + (outer ? ") ON TRUE" : ")"));
  }

  private void replace(SqlToken token, String replacement) {
    replacements.put(token.span().start(), replacement);
  }

  /** Whether a function is one of the standard aggregates, which ORDER BY does not affect. */
  public static boolean ignoresOrder(String function) {
    return function.matches("(?i)COUNT|SUM|AVG|MIN|MAX");
  }
}
