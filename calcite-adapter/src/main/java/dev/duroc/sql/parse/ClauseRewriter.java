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
 * The clauses of PostgreSQL and Hive that Babel's parser has no grammar for. Each is spelt as one
 * that it has, by changing single tokens, so that every position still leads back to the user's.
 */
public final class ClauseRewriter {
  /** The function that is put first in the SELECT list, round the keys. */
  public static final String DISTINCT_ON = "DISTINCT ON";

  /** The functions that give rows, and those that give the same values as an array. */
  private static final ImmutableMap<String, String> AS_ARRAY =
      ImmutableMap.of(
          "UNNEST", "",
          "EXPLODE", "",
          "GENERATE_SERIES", "GENERATE_SERIES",
          "STRING_TO_TABLE", "STRING_TO_ARRAY",
          "REGEXP_SPLIT_TO_TABLE", "REGEXP_SPLIT_TO_ARRAY");

  private static final String[] AFTER_A_TABLE = {
    ",", ")", ";", "ON", "JOIN", "CROSS", "INNER", "LEFT", "RIGHT", "FULL"
  };

  /** What stands between a pair of parentheses, or outside them all. */
  private static final class Level {
    boolean inFrom;
    boolean sorted;

    /** Whether a SELECT has begun, and has had no FROM. */
    boolean inSelectList;

    /** Whether these are the arguments of an aggregate in which the parser takes no ORDER BY. */
    boolean inAggregate;

    Consumer<SqlTokenStream> onClose = tokens -> {};
  }

  private final Map<Integer, String> spellings = new HashMap<>();
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));
  private Level opening = new Level();

  ClauseRewriter(Span statement) {
    for (SqlTokenStream tokens = new SqlTokenStream(statement); !tokens.atEnd(); tokens.next()) {
      SqlToken token = tokens.peek();
      if (token.is("(", "[")) {
        levels.push(opening);
        opening = new Level();
      } else if (token.is(")", "]") && levels.size() > 1) {
        levels.pop().onClose.accept(tokens);
      } else if (token.is("FROM") && !tokens.peek(-1).is("DISTINCT")) {
        levels.element().inFrom = true;
        levels.element().inSelectList = false;
      } else if (token.is("FROM") || token.is(ClauseSpans.AFTER_FROM)) {
        levels.element().inFrom = false;
      }
      restructure(tokens, levels.element());
      KeywordCallRewriter.respell(tokens, this::spell);
      JdbcEscapes.respell(tokens, this::spell);
    }
  }

  /** Takes the next token and gives the text for the parser, if this class has a say in it. */
  Optional<String> respell(SqlTokenStream tokens) {
    return Optional.ofNullable(
        spellings.containsKey(tokens.peek().span().start())
            ? spellings.get(tokens.next().span().start())
            : null);
  }

  private void restructure(SqlTokenStream tokens, Level level) {
    SqlToken token = tokens.peek();
    SqlToken next = tokens.peek(1);
    if (token.is("DISTINCT") && next.is("ON") && tokens.peek(2).is("(")) {
      spell(token, "");
      spell(next, '"' + DISTINCT_ON + '"');
      opening.onClose = closing -> spell(closing.peek(), "),");
    } else if (token.is("WITH") && next.is("TIES")) {
      spell(token, "");
      spell(next, "ONLY");
    } else if (token.is("MATERIALIZED") && next.is("(") && tokens.peek(-1).is("AS", "NOT")) {
      spell(token, "");
      if (tokens.peek(-1).is("NOT")) {
        spell(tokens.peek(-1), "");
      }
    } else if (token.is("[") && next.is("]") && !tokens.peek(-1).is("ARRAY")) {
      spell(token, " ARRAY");
      spell(next, "");
    } else if (token.is("ORDER") && next.is("BY")) {
      level.sorted = true;
      if (level.inAggregate) {
        spell(token, ") WITHIN GROUP (ORDER");
      }
    } else if (token.is("SELECT") && next.is("FROM") && tokens.peek(-2).is("EXISTS")) {
      spell(token, "SELECT 1");
    } else if (token.is("SELECT")) {
      level.inSelectList = true;
    } else if (token.is("WHERE") && level.inSelectList && !tokens.peek(-1).is(".", "AS", "*")) {
      spell(token, " FROM (VALUES (1)) AS \"no table\" WHERE");
    } else if (token.is("GROUPS") && isFrameEdge(tokens, next.is("BETWEEN") ? 2 : 1)) {
      spell(
          token,
          (level.sorted ? ", \"" : " ORDER BY \"")
              + InternalOperators.GROUPS.getName()
              + "\"() ROWS");
    } else if (token.type() == SqlToken.Type.WORD && next.is("(") && !tokens.peek(-1).is(".")) {
      String name = token.text().toUpperCase(Locale.ROOT);
      opening.inAggregate = ignoresOrder(name) || name.equals("COLLECT_LIST");
      Optional.ofNullable(AS_ARRAY.get(name)).ifPresent(array -> rowsOf(array, tokens, level));
    }
  }

  private static boolean isFrameEdge(SqlTokenStream tokens, int distance) {
    return tokens.peek(distance + 1).is("PRECEDING", "FOLLOWING", "ROW");
  }

  /** {@code f(...)} becomes {@code UNNEST(array(...))}, which in FROM is a keyword. */
  private void rowsOf(String array, SqlTokenStream tokens, Level level) {
    SqlToken name = tokens.peek();
    SqlToken before = tokens.peek(-1);
    boolean outer = before.is("OUTER") && tokens.peek(-2).is("VIEW");
    boolean view = outer || (before.is("VIEW") && tokens.peek(-2).is("LATERAL"));
    boolean table = view || (level.inFrom && before.is("FROM", "JOIN", "LATERAL", ","));
    String close = array.isEmpty() ? ")" : "))";
    spell(name, (table ? "UNNEST" : "\"UNNEST\"") + (array.isEmpty() ? "" : "(" + array));
    if (view) {
      spell(tokens.peek(outer ? -3 : -2), outer ? "LEFT" : "CROSS");
      spell(tokens.peek(outer ? -2 : -1), outer ? "" : "JOIN");
      spell(before, "JOIN");
    }
    opening.onClose =
        closing -> {
          SqlToken after = closing.peek(1);
          boolean unnamed =
              after.is(AFTER_A_TABLE)
                  || after.is(ClauseSpans.AFTER_FROM)
                  || after.type() == SqlToken.Type.END;
          String alias = " AS " + name.text().toLowerCase(Locale.ROOT);
          spell(closing.peek(), close + (table && unnamed && !array.isEmpty() ? alias : ""));
          if (view) {
            columnsOfView(closing, outer);
          }
          if (view && array.isEmpty() && !closing.peek(4).is(",")) {
            // One name stands for the whole element, even if that has fields.
            spell(name, "LATERAL (SELECT \"UNNEST\"");
            spell(closing.peek(), "))");
          }
        };
  }

  /** Hive's {@code t AS a, b} becomes {@code t (a, b)}. */
  private void columnsOfView(SqlTokenStream closing, boolean outer) {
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
    spell(closing.peek(2), "(");
    spell(
        closing.peek(last),
        Quoting.identifier(closing.peek(last).unquoted()) + (outer ? ") ON TRUE" : ")"));
  }

  private void spell(SqlToken token, String spelling) {
    spellings.put(token.span().start(), spelling);
  }

  /** Whether this is one of the standard's aggregates, to which an ORDER BY makes no difference. */
  public static boolean ignoresOrder(String function) {
    return function.matches("(?i)COUNT|SUM|AVG|MIN|MAX");
  }
}
