package dev.duroc.sql.parse;

import com.google.common.base.Throwables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.commons.lang3.StringUtils;

/** Builds the diagnostic for a statement that does not parse. */
public final class SqlSyntaxErrors {
  private static final int MAX_NESTING_DEPTH = 100;

  private static final String[] OTHER_STATEMENTS = {
    "MERGE", "GRANT", "REVOKE", "COPY", "CALL", "SAVEPOINT"
  };

  private static final List<String> CLAUSE_WORDS =
      List.of(
          "SELECT",
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "LIMIT",
          "UNION",
          "JOIN",
          "DISTINCT");

  private SqlSyntaxErrors() {}

  /** Checks that the statement starts like a query, and that its parentheses are balanced. */
  static void requireQuery(SqlTokenStream tokens) {
    SqlToken first = tokens.peek();
    if (first.is(OTHER_STATEMENTS)) {
      throw Diagnostic.unsupported(first.text().toUpperCase(Locale.ROOT) + " in SQL")
          .at(first.span())
          .toException();
    }
    if (!first.is("SELECT", "WITH", "VALUES", "TABLE", "(")) {
      throw error("expected a query", first)
          .fix(
              SpellingSuggester.suggest(
                  first.text(), List.of("SELECT", "WITH"), "start with SELECT"))
          .toException();
    }
    Deque<SqlToken> open = new ArrayDeque<>();
    for (int i = 0; tokens.peek(i).type() != SqlToken.Type.END; i++) {
      SqlToken token = tokens.peek(i);
      if (token.is("(")) {
        open.push(token);
      } else if (token.is(")") && open.poll() == null) {
        throw error("this `)` has no matching `(`", token)
            .fix("remove it, or add its `(`")
            .toException();
      }
      if (open.size() > MAX_NESTING_DEPTH) {
        throw tooDeep(token.span());
      }
    }
    if (!open.isEmpty()) {
      throw error("this `(` is never closed", open.pop()).fix("add its `)`").toException();
    }
  }

  static DurocException secondStatement(SqlToken first) {
    return error("a second statement starts here", first).fix("run one at a time").toException();
  }

  public static DurocException tooDeep(Span where) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the query is nested too deeply")
        .at(where)
        .fix("name its parts with WITH, and write a long chain of ORs as `IN (...)`")
        .toException();
  }

  static DurocException explain(SqlParseException failure, QueryText text) {
    if (Throwables.getRootCause(failure) instanceof StackOverflowError) {
      return tooDeep(text.span(SqlParserPos.ZERO));
    }
    Span span = text.span(failure.getPos());
    String message = Objects.toString(failure.getMessage(), "").lines().findFirst().orElse("");
    SqlTokenStream tokens = new SqlTokenStream(text.statement());
    while (tokens.peek().span().start() < span.start()) {
      tokens.next();
    }
    if (!message.matches("(Encountered|Incorrect syntax|Lexical error).*")) {
      return Diagnostic.error(
              ErrorCode.SYNTAX,
              message.matches("(?s).[a-z].*") ? StringUtils.uncapitalize(message) : message)
          .at(span)
          .toException();
    }
    // The parser looks ahead, and then reports the first of its lookahead tokens.
    Matcher seen = Pattern.compile("Encountered \"(.*)\" at line").matcher(message);
    String encountered = seen.lookingAt() ? seen.group(1) : "";
    if (encountered.endsWith("<EOF>") || (endsClause(tokens.peek(1)) && tokens.peek().is(","))) {
      return unfinished(tokens, encountered.endsWith("<EOF>")).toException();
    }
    if (encountered.contains(" ")
        && (tokens.peek().type() == SqlToken.Type.SYMBOL
            || tokens.peek().is("SELECT", "FROM", "JOIN", "WHERE", "AND", "OR", "AS", "BY"))) {
      tokens.next();
    }
    return new CommonSyntaxErrors(tokens)
        .explain()
        .orElseGet(() -> unexpected(tokens))
        .toException();
  }

  private static Diagnostic unfinished(SqlTokenStream tokens, boolean atEnd) {
    while (atEnd && tokens.peek(1).type() != SqlToken.Type.END && !tokens.peek(1).is(";")) {
      tokens.next();
    }
    SqlToken last = tokens.peek();
    return last.is(",")
        ? error("nothing follows this comma", last).fix("remove it")
        : error("the query ends too early", last).because("more must follow `" + last.text() + "`");
  }

  private static Diagnostic unexpected(SqlTokenStream tokens) {
    SqlToken token = tokens.peek();
    Diagnostic error = error("unexpected `" + token.text() + "`", token);
    if (tokens.peek(-1).is("TOP")) {
      return error("TOP is not part of this SQL", tokens.peek(-1))
          .fix("end the query with `LIMIT " + token.text() + "`");
    } else if (token.is("ON") && tokens.peek(-1).is("DISTINCT")) {
      return Diagnostic.unsupported("DISTINCT ON").at(tokens.peek(-1).span().to(token.span()));
    } else if (token.is("=") && (tokens.peek(1).is("=") || tokens.peek(-1).is("="))) {
      return error("`==` is not part of SQL", token).fix("write `=`");
    } else if (token.is("‘", "’", "“", "”")) {
      return error.because("this is a curly quote").fix("write text in straight single quotes");
    } else if (token.is("GROUP", "ORDER")
        && !tokens.peek(1).is("BY")
        && !tokens.peek(-1).is("FROM", "JOIN", ",", "SELECT")) {
      return error.fix("write `" + token.text() + " BY`");
    }
    for (int back = 0; back >= -2; back--) {
      SqlToken word = tokens.peek(back);
      Optional<String> suggestion = SpellingSuggester.closest(word.text(), CLAUSE_WORDS);
      if (word.type() == SqlToken.Type.WORD
          && word.text().length() > 3
          && suggestion.isPresent()
          && !word.is(suggestion.get())) {
        return error("unexpected `" + word.text() + "`", word)
            .fix("did you mean `" + suggestion.get() + "`?");
      }
    }
    if (token.is("WHERE", "HAVING", "FROM", "LIMIT", "JOIN")
        || (token.is("GROUP", "ORDER") && tokens.peek(1).is("BY"))) {
      return error.fix(
          "finish each clause, in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT");
    }
    return token.type() == SqlToken.Type.WORD && Quoting.isReserved(token.text())
        ? error
            .because("it is a reserved word")
            .fix("to use it as a name, write `\"" + token.text() + "\"`")
        : error.fix("look for a missing comma, operator or keyword before it");
  }

  private static boolean endsClause(SqlToken token) {
    return token.is("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", ")");
  }

  private static Diagnostic error(String summary, SqlToken at) {
    return Diagnostic.error(ErrorCode.SYNTAX, summary).at(at.span());
  }
}
