package dev.duroc.sql.parse;

import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqltype.TypeNames;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;

/** Rewrites PostgreSQL, MySQL and Hive tokens into forms that the Babel parser accepts. */
final class TokenRewriter {
  /**
   * Words that Babel reserves or has special grammar for, but that Duroc always treats as
   * identifiers.
   */
  private static final String[] NAMES = {
    "DATE",
    "USER",
    "PATTERN",
    "MEASURE",
    "ORDINAL",
    "SKIP",
    "SNAPSHOT",
    "STREAM",
    "UUID",
    "VARIANT",
    "NEW",
    "CALL",
    "CURSOR",
    "DEFINE",
    "VOLATILE",
    "DATETIME",
    "DATE_PART",
    "DATE_TRUNC",
    "DATEDIFF",
    "IF",
    "MONDAY",
    "TUESDAY",
    "WEDNESDAY",
    "THURSDAY",
    "FRIDAY",
    "SATURDAY",
    "SUNDAY"
  };

  /** Keywords that are identifiers when followed by one of {@link #AFTER_A_NAME}. */
  private static final String[] SOMETIMES_NAMES = {
    "GROUP", "RANGE", "ROW", "ROWS", "NEXT", "CURRENT", "PARTITION", "OVER", "INTERVAL", "SET"
  };

  private static final String[] AFTER_A_NAME = {
    ",", ")", ";", "=", "<", ">", "!", "*", "/", "+", "::", "||", "FROM", "AS", "IS", "IN", "NOT",
    "LIKE", "AND", "OR", "ASC", "DESC", "ORDER", "HAVING", "LIMIT", "THEN", "END"
  };

  private static final String[] UNITS = {
    "YEAR",
    "YEARS",
    "QUARTER",
    "QUARTERS",
    "MONTH",
    "MONTHS",
    "WEEK",
    "WEEKS",
    "DAY",
    "DAYS",
    "HOUR",
    "HOURS",
    "MINUTE",
    "MINUTES",
    "SECOND",
    "SECONDS"
  };

  private TokenRewriter() {}

  /**
   * Consumes the next token, or the next few that belong together, and returns the text for the
   * parser.
   */
  static String next(SqlTokenStream tokens) {
    if (tokens.accept("::")) {
      // Babel would cast all of `a / b` in `a / b::float`. A subscript binds as tightly as `::`
      // should, and Desugarer turns this one into a cast.
      return "[CAST(NULL AS " + type(tokens) + ")]";
    }
    if (tokens.peek(-2).is("{") && tokens.peek(-1).is("fn")) {
      // Calcite recognises JDBC escape functions only in upper case.
      return tokens.next().text().toUpperCase(Locale.ROOT);
    }
    if (tokens.peek(-2).is("EXTRACT") && tokens.peek().type() == SqlToken.Type.STRING) {
      return Quoting.identifier(tokens.next().unquoted());
    }
    if (tokens.peek(1).type() == SqlToken.Type.STRING && isTypeOfLiteral(tokens)) {
      // Unlike a typed literal, a cast accepts all the formats that PostgreSQL does.
      String type = tokens.peek().is("INTERVAL") ? type(tokens) : tokens.next().text();
      return "CAST(" + word(tokens) + " AS " + type + ")";
    }
    if (tokens.peek().is("TIME", "TIMESTAMP")
        && tokens.peek(1).is("WITH", "WITHOUT")
        && tokens.peek(2).is("TIME")) {
      String type = type(tokens);
      return tokens.peek().type() == SqlToken.Type.STRING
          ? "CAST(" + word(tokens) + " AS " + type + ")"
          : type;
    }
    if (tokens.peek(-1).is("AS") && tokens.peek().is("INTERVAL") && tokens.peek(1).is(")")) {
      return type(tokens);
    }
    return operator(tokens).orElseGet(() -> word(tokens));
  }

  /**
   * Whether the next token is the type of a typed literal. An interval followed by its unit is
   * standard syntax, which is left to the parser.
   */
  private static boolean isTypeOfLiteral(SqlTokenStream tokens) {
    return tokens.peek().is("INTERVAL")
        ? !tokens.peek(2).is(UNITS)
        : tokens.peek().type() == SqlToken.Type.WORD
            && TypeNames.find(tokens.peek().text()).isPresent();
  }

  /** Consumes an operator that the parser does not support, and returns one that it does. */
  private static Optional<String> operator(SqlTokenStream tokens) {
    SqlToken token = tokens.peek();
    if (tokens.accept("^")
        || tokens.accept("|")
        || tokens.accept("#")
        || tokens.accept("<", "<")
        || tokens.accept(">", ">")) {
      return Optional.of("&"); // OperatorPrecedenceRewriter recovers the original.
    } else if (tokens.accept("<", "=", ">")) {
      return Optional.of(" IS NOT DISTINCT FROM ");
    } else if (tokens.accept("~", "~") || tokens.accept("!", "~", "~")) {
      // This is how pg_dump writes LIKE in a view.
      return Optional.of(
          (token.is("!") ? " NOT" : "") + (tokens.accept("*") ? " ILIKE " : " LIKE "));
    } else if (token.is("REGEXP") && tokens.peek(1).type() == SqlToken.Type.STRING) {
      tokens.next();
      return Optional.of("RLIKE");
    } else if (token.is("ANY", "SOME", "ALL") && tokens.peek(-1).is("LIKE", "ILIKE")) {
      return Optional.of(tokens.next().is("ALL") ? "\"$ALL\"" : "\"$ANY\"");
    } else if (token.is("COLLATE") && tokens.peek(1).unquoted().matches("C|POSIX")) {
      tokens.next();
      tokens.next();
      return Optional.of(" ");
    } else if (tokens.accept("AT", "TIME", "ZONE")) {
      // As with `::`, a subscript has the precedence that this operator needs.
      return Optional.of("[\"" + QueryText.AT_TIME_ZONE + "\"(" + zone(tokens) + ")]");
    }
    return Optional.empty();
  }

  private static String zone(SqlTokenStream tokens) {
    if (tokens.peek(1).is("(") || tokens.peek().is("(", "INTERVAL")) {
      throw tokens.expected("a zone in quotes, or a column that holds one");
    }
    StringBuilder zone = new StringBuilder(word(tokens));
    while (tokens.accept(".")) {
      zone.append('.').append(word(tokens));
    }
    return zone.toString();
  }

  private static String word(SqlTokenStream tokens) {
    boolean name = isName(tokens.peek(-1), tokens.peek(), tokens.peek(1));
    SqlToken token = tokens.next();
    String text = token.text();
    if (name) {
      return Quoting.identifier(token.unquoted());
    } else if (token.type() == SqlToken.Type.STRING) {
      return Quoting.literal(token.unquoted());
    }
    // PostgreSQL reads both 1e3 and 1000. as decimals; Calcite reads a double and an integer.
    return token.type() == SqlToken.Type.NUMBER && text.matches(".{1,20}([eE][-+]?[0-3]?\\d|\\.)")
        ? "CAST(" + new BigDecimal(text).toPlainString() + " AS DECIMAL)"
        : text;
  }

  private static boolean isName(SqlToken previous, SqlToken token, SqlToken following) {
    if (token.type() != SqlToken.Type.WORD) {
      return token.type() == SqlToken.Type.QUOTED_NAME;
    }
    if (previous.is("AS")
        && (following.is(",", "FROM", ";") || following.type() == SqlToken.Type.END)) {
      return true;
    }
    if (token.is("TIME", "TIMESTAMP")) {
      return !following.is("(", "WITH", "WITHOUT", "ZONE");
    }
    if (token.is(SOMETIMES_NAMES) && !previous.is(".")) {
      boolean counted =
          previous.type() == SqlToken.Type.NUMBER || previous.is("?", "CURRENT", "EXCLUDE");
      return !counted && (following.is(AFTER_A_NAME) || following.type() == SqlToken.Type.END);
    }
    return token.is(NAMES) || previous.is(".");
  }

  private static String type(SqlTokenStream tokens) {
    if (!tokens.peek().isName()) {
      throw tokens.expected("a type after `::`");
    }
    SqlToken first = tokens.peek();
    StringBuilder type =
        new StringBuilder(
            first.is("INTERVAL", "TIME", "TIMESTAMP") ? tokens.next().text() : word(tokens));
    for (boolean inSize = false; inSize || tokens.peek().is("(", "PRECISION", "VARYING"); ) {
      SqlToken token = tokens.next();
      inSize = token.is("(") || (inSize && !token.is(")"));
      type.append(' ').append(token.text());
    }
    if (tokens.accept("WITH", "TIME", "ZONE")) {
      return first.is("TIME") ? "TIMETZ" : type + " WITH LOCAL TIME ZONE";
    }
    tokens.accept("WITHOUT", "TIME", "ZONE");
    return type
        + (first.is("INTERVAL") ? " DAY TO SECOND" : "")
        + (tokens.accept("[", "]") ? " ARRAY" : "");
  }
}
