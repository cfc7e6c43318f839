package dev.duroc.sqlparser;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedJoinContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.RuleContext;

/** Builds the diagnostic for a statement that does not parse. */
final class SqlSyntaxErrors {
  private static final String[] OTHER_STATEMENTS = {
    "GRANT", "REVOKE", "CALL", "PREPARE", "EXECUTE", "DEALLOCATE", "DECLARE"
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

  static DurocException explain(RecognitionException failure, SqlToken rejected, Span text) {
    SqlTokenStream tokens = new SqlTokenStream(text);
    SqlToken first = tokens.peek();
    while (!tokens.atEnd() && !tokens.peek().equals(rejected)) {
      tokens.next();
    }
    if (first.is(OTHER_STATEMENTS)) {
      return Diagnostic.unsupported(first.text().toUpperCase(Locale.ROOT) + " in SQL")
          .at(first.span())
          .toException();
    } else if (rejected.equals(first)) {
      return error("expected a query", first)
          .fix(
              SpellingSuggester.suggest(
                  first.text(), List.of("SELECT", "WITH"), "start with SELECT"))
          .toException();
    } else if (first.is("COPY") && !isInQueryOfCopy(text, rejected)) {
      return Diagnostic.unsupported("this form of COPY")
          .at(rejected.span())
          .fix("COPY takes `FROM 'path'`, `FROM stdin`, `TO 'path'` or `TO stdout`")
          .toException();
    } else if (first.is("WITH")
        && tokens.peek(-1).is("(")
        && rejected.is("INSERT", "UPDATE", "DELETE")) {
      return Diagnostic.unsupported(rejected.text().toUpperCase(Locale.ROOT) + " in WITH")
          .at(rejected.span())
          .fix("run it as a statement of its own, in the same transaction")
          .toException();
    } else if (tokens.peek(-1).is(";")) {
      return error("a second statement starts here", rejected)
          .fix("run one at a time")
          .toException();
    }
    return missingSyntax(tokens)
        .or(() -> new StatementSyntaxErrors(first, tokens, failure).explain())
        .or(() -> new CommonSyntaxErrors(tokens).explain())
        .or(() -> noJoinCondition(failure, tokens))
        .orElseGet(() -> unexpected(tokens))
        .toException();
  }

  /** Names a variable or a clause of the source's dialect that the parser has stopped at. */
  private static Optional<Diagnostic> missingSyntax(SqlTokenStream tokens) {
    Source source = tokens.peek().span().source();
    for (int offset = -3; offset <= 0 && !source.dialect().isDefault(); offset++) {
      SqlToken token = tokens.peek(offset);
      Matcher clause =
          source
              .dialect()
              .missingClause()
              .matcher(source.text())
              .region(token.span().start(), source.text().length());
      if (token.is(":", "&", "@", "@@", "$")
          && tokens.peek(offset + 1).span().start() == token.span().end()
          && !tokens.atEnd()) {
        return Optional.of(variable(token.span().to(tokens.peek(offset + 1).span())));
      } else if (token.type() == SqlToken.Type.WORD && clause.lookingAt()) {
        return Optional.of(
            Diagnostic.unsupported(
                    source.dialect() + "'s " + clause.group().toUpperCase(Locale.ROOT))
                .at(source.span(clause.start(), clause.end())));
      }
    }
    return Optional.empty();
  }

  static Diagnostic variable(Span name) {
    return Diagnostic.unsupported("the variable `" + name.text() + "`")
        .at(name)
        .fix("write its value, or a subquery that gives it");
  }

  static DurocException neverOpened(SqlToken parenthesis) {
    return error("this `)` has no matching `(`", parenthesis)
        .fix("remove it, or add its `(`")
        .toException();
  }

  static DurocException neverClosed(SqlToken parenthesis) {
    return error("this `(` is never closed", parenthesis).fix("add its `)`").toException();
  }

  static DurocException expected(String what, SqlToken found) {
    return error("expected " + what, found)
        .because(
            found.type() == SqlToken.Type.END
                ? "the text ends here"
                : "found `" + found.text() + "`")
        .toException();
  }

  static DurocException createTableLike(SqlToken like) {
    return Diagnostic.unsupported("CREATE TABLE with LIKE")
        .at(like.span())
        .fix("write `AS SELECT * FROM other LIMIT 0`")
        .toException();
  }

  private static Optional<Diagnostic> noJoinCondition(
      RecognitionException failure, SqlTokenStream tokens) {
    SqlToken token = tokens.peek();
    boolean afterTable =
        tokens.peek(-1).is(")")
            || (tokens.peek(-1).isName() && !tokens.peek(-1).is("JOIN", "ON", "AS"));
    if (!afterTable || !(isEnd(token) || endsClause(token) || token.is(",", "UNION"))) {
      return Optional.empty();
    }
    for (RuleContext rule = failure.getCtx();
        rule != null && !(rule instanceof ExpressionContext);
        rule = rule.getParent()) {
      if (rule instanceof QualifiedJoinContext join) {
        return Optional.of(
            Diagnostic.error(ErrorCode.SYNTAX, "this JOIN does not say which rows match")
                .at(
                    NodeFactory.token(join)
                        .span()
                        .to(NodeFactory.token(join.joinType().stop).span()))
                .fix(
                    "add `ON a.key = b.key` after the table; for every pair of rows, write `CROSS JOIN`"));
      }
    }
    return Optional.empty();
  }

  private static Diagnostic unexpected(SqlTokenStream tokens) {
    SqlToken token = tokens.peek();
    SqlToken last = tokens.peek(-1);
    if (last.is(",") && (isEnd(token) || endsClause(token))) {
      return error("nothing follows this comma", last).fix("remove it");
    } else if (tokens.peek(-2).is(",") && last.is("GROUP", "LIMIT")) {
      return error("nothing follows this comma", tokens.peek(-2)).fix("remove it");
    } else if (last.is("TOP")) {
      return error("TOP is not part of this SQL", last)
          .fix("end the query with `LIMIT " + token.text() + "`");
    } else if (token.is("=") && last.is("=")) {
      return error("`==` is not part of SQL", token).fix("write `=`");
    } else if (last.is("GROUP", "ORDER")
        && !token.is("BY")
        && !tokens.peek(-2).is("FROM", "JOIN", ",", "SELECT")) {
      return error("unexpected `" + last.text() + "`", last).fix("write `" + last.text() + " BY`");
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
    return isEnd(token)
        ? error("the query ends too early", last).because("more must follow `" + last.text() + "`")
        : withHint(token, tokens.peek(1));
  }

  private static Diagnostic withHint(SqlToken token, SqlToken next) {
    Diagnostic error = error("unexpected `" + token.text() + "`", token);
    if (token.is("‘", "’", "“", "”")) {
      return error.because("this is a curly quote").fix("write text in straight single quotes");
    } else if (token.is("WHERE", "HAVING", "FROM", "LIMIT", "JOIN")
        || (token.is("GROUP", "ORDER") && next.is("BY"))) {
      return error.fix(
          "finish each clause, in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT");
    }
    return token.type() == SqlToken.Type.WORD && SqlKeywords.isReserved(token.text())
        ? error
            .because("it is a reserved word")
            .fix("to use it as a name, write `\"" + token.text() + "\"`")
        : error.fix("look for a missing comma, operator or keyword before it");
  }

  private static boolean isEnd(SqlToken token) {
    return token.type() == SqlToken.Type.END || token.is(";");
  }

  private static boolean endsClause(SqlToken token) {
    return token.is("FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", ")");
  }

  private static Diagnostic error(String summary, SqlToken at) {
    return Diagnostic.error(ErrorCode.SYNTAX, summary).at(at.span());
  }

  static DurocException unknownCollation(String name, Span span) {
    return Diagnostic.unsupported("the collation `" + name + "`")
        .at(span)
        .because(
            span.dialect().isDefault()
                ? "text is compared by code point, as in the collation \"C\""
                : "docs/dialects.md lists the collations")
        .fix("leave the COLLATE out")
        .toException();
  }

  private static boolean isInQueryOfCopy(Span text, SqlToken rejected) {
    SqlTokenStream tokens = new SqlTokenStream(text);
    tokens.next();
    int depth = tokens.accept("(") && !tokens.peek().equals(rejected) ? 1 : 0;
    while (depth > 0 && !tokens.atEnd() && !tokens.peek().equals(rejected)) {
      SqlToken token = tokens.next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    return depth > 0;
  }
}
