package dev.duroc.sql;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqltext.Interval;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import dev.duroc.sqltext.ValueReader;
import dev.duroc.sqltext.ValueWriter;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.type.SqlTypeName;

/** Spells what people type for PostgreSQL, MySQL or Hive in a way that Babel's parser takes. */
final class Respelling {
  /** Words that Babel reserves, or has a grammar of its own for, and that are only ever names. */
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

  /** Keywords that are names where one of {@link #AFTER_A_NAME} follows. */
  private static final String[] SOMETIMES_NAMES = {
    "GROUP", "RANGE", "ROW", "ROWS", "NEXT", "CURRENT", "PARTITION", "OVER", "INTERVAL", "SET"
  };

  private static final String[] AFTER_A_NAME = {
    ",", ")", ";", "=", "<", ">", "!", "*", "/", "+", "::", "||", "FROM", "AS", "IS", "IN", "NOT",
    "LIKE", "AND", "OR", "ASC", "DESC", "ORDER", "HAVING", "LIMIT", "THEN", "END"
  };

  private Respelling() {}

  /** Takes the next token, or the few that go together, and gives the text for the parser. */
  static String next(Tokens tokens) {
    if (tokens.accept("::")) {
      // Babel casts all of `a / b` in `a / b::float`. A subscript binds as tightly as `::` should,
      // and Desugaring turns this one into a cast.
      return "[CAST(NULL AS " + type(tokens) + ")]";
    }
    if (tokens.peek(-2).is("{") && tokens.peek(-1).is("fn")) {
      // Calcite knows the functions of JDBC's escapes only in capitals.
      return tokens.next().text().toUpperCase(Locale.ROOT);
    }
    if (tokens.peek().is("INTERVAL") && tokens.peek(1).type() == Token.Type.STRING) {
      Optional<Interval> interval = Interval.parse(tokens.peek(1).unquoted());
      if (interval.isPresent() && !tokens.peek(2).is("DAY", "HOUR", "MINUTE")) {
        tokens.next();
        return literal(interval.get(), tokens.next());
      }
    }
    if (tokens.peek().is("DATE", "TIME", "TIMESTAMP")
        && tokens.peek(1).type() == Token.Type.STRING) {
      // A cast reads all the forms that PostgreSQL does.
      String type = tokens.next().text();
      return "CAST(" + word(tokens) + " AS " + type + ")";
    }
    return word(tokens);
  }

  private static String word(Tokens tokens) {
    boolean name = isName(tokens.peek(-1), tokens.peek(), tokens.peek(1));
    Token token = tokens.next();
    String text = token.text();
    if (name) {
      return '"' + token.unquoted().replace("\"", "\"\"") + '"';
    } else if (token.type() == Token.Type.STRING) {
      return "'" + token.unquoted().replace("'", "''") + "'";
    }
    // To PostgreSQL both 1e3 and 1000. are decimals; to Calcite, a double and an integer.
    return token.type() == Token.Type.NUMBER && text.matches(".{1,20}([eE][-+]?[0-3]?\\d|\\.)")
        ? "CAST(" + new BigDecimal(text).toPlainString() + " AS DECIMAL)"
        : text;
  }

  private static boolean isName(Token previous, Token token, Token following) {
    if (token.type() != Token.Type.WORD) {
      return token.type() == Token.Type.QUOTED_NAME;
    }
    if (previous.is("AS")
        && (following.is(",", "FROM", ";") || following.type() == Token.Type.END)) {
      return true;
    }
    if (token.is("TIME", "TIMESTAMP")) {
      return !following.is("(", "WITH", "WITHOUT", "ZONE");
    }
    if (token.is(SOMETIMES_NAMES) && !previous.is(".")) {
      boolean counted =
          previous.type() == Token.Type.NUMBER || previous.is("?", "CURRENT", "EXCLUDE");
      return !counted && (following.is(AFTER_A_NAME) || following.type() == Token.Type.END);
    }
    return token.is(NAMES) || previous.is(".");
  }

  private static String type(Tokens tokens) {
    if (!tokens.peek().isName()) {
      throw tokens.expected("a type after `::`");
    }
    StringBuilder type =
        new StringBuilder(
            tokens.peek().is("INTERVAL") ? tokens.next().text() + " DAY TO SECOND" : word(tokens));
    for (boolean inSize = false;
        inSize
            || tokens.peek().is("(", "PRECISION", "VARYING", "WITH", "WITHOUT")
            || (tokens.peek().is("TIME") && tokens.peek(1).is("ZONE"))
            || (tokens.peek(-1).is("TIME") && tokens.peek().is("ZONE")); ) {
      Token token = tokens.next();
      inSize = token.is("(") || (inSize && !token.is(")"));
      type.append(' ').append(token.text());
    }
    return type.toString();
  }

  /** The standard's spelling of {@code INTERVAL '3 days'}. */
  private static String literal(Interval interval, Token written) {
    if (interval.months() != 0 && interval.millis() != 0) {
      throw Diagnostic.unsupported("an interval of both months and days")
          .at(written.span())
          .fix("add two intervals in turn: `x + INTERVAL '1 month' + INTERVAL '2 days'`")
          .toException();
    }
    if (interval.months() != 0) {
      return "INTERVAL '" + interval.months() + "' MONTH";
    }
    long millis = Math.abs(interval.millis());
    return "INTERVAL '"
        + (interval.millis() < 0 ? "-" : "")
        + millis / ValueReader.MILLIS_PER_DAY
        + " "
        + ValueWriter.write((int) (millis % ValueReader.MILLIS_PER_DAY), SqlTypeName.TIME)
        + "' DAY TO SECOND";
  }
}
