package dev.duroc.sqlparser;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognises common SQL syntax mistakes from the tokens around the one that the parser rejected.
 */
record CommonSyntaxErrors(SqlTokenStream tokens) {
  Optional<Diagnostic> explain() {
    // The parser may report the token on either side of the mistake.
    return at(0).or(() -> at(-1)).or(() -> at(1)).or(this::unterminatedCase);
  }

  private Optional<Diagnostic> at(int offset) {
    SqlToken before = tokens.peek(offset - 1);
    SqlToken token = tokens.peek(offset);
    SqlToken after = tokens.peek(offset + 1);
    Span pair = token.span().to(after.span());
    if (token.is("=>") || (token.is("=") && after.is("<"))) {
      boolean greater = token.is("=>");
      return error(
          "the `=` of this comparison goes last",
          greater ? token.span() : pair,
          greater ? "write `>=`" : "write `<=`");
    } else if (token.is("NOT") && after.is("NULL") && !before.is("IS")) {
      return error("a test for null starts with IS", pair, "write `IS NOT NULL`");
    } else if ((token.is("ROWS") && after.is("FROM") && before.is("FROM", "JOIN", ","))
        || (token.is("IS") && after.is("NORMALIZED", "DOCUMENT"))) {
      return Optional.of(Diagnostic.unsupported(pair.text().toUpperCase(Locale.ROOT)).at(pair));
    } else if (token.is("IN") && isValue(after)) {
      int last = offset + 1;
      while (tokens.peek(last + 1).is(",") && isValue(tokens.peek(last + 2))) {
        last += 2;
      }
      Span list = after.span().to(tokens.peek(last).span());
      return error("the list of IN needs parentheses", list, "write `(" + list.text() + ")`");
    } else if (token.is("DISTINCT") && before.is("COUNT", "SUM", "AVG")) {
      return error(
          before.text() + " needs parentheses",
          before.span().to(after.span()),
          "write `" + before.text() + "(" + pair.text() + ")`");
    } else if (token.is("DISTINCT") && before.is(",")) {
      return error("DISTINCT applies to whole rows", token.span(), "move it to just after SELECT");
    } else if (offset == 0 && token.is(",") && followsCondition()) {
      return error("a comma does not join conditions", token.span(), "write `AND`, or `OR`");
    } else if (offset == 0 && token.is("SELECT") && startsLineAfterValue(before, token)) {
      int end = before.span().end();
      return error(
          "this statement has no end",
          before.span().source().span(end, end),
          "add `;` before the SELECT on line " + token.span().line());
    } else if (offset == 0 && token.is("‘", "“")) {
      return curlyQuotes(token);
    }
    return Optional.empty();
  }

  private boolean followsCondition() {
    return Streams.findLast(
            precedingTokens()
                .filter(token -> token.is("WHERE", "HAVING", "BY", "SELECT", "(", "LIMIT")))
        .filter(token -> token.is("WHERE", "HAVING"))
        .isPresent();
  }

  private Optional<Diagnostic> unterminatedCase() {
    List<SqlToken> open = new ArrayList<>();
    for (SqlToken token : precedingTokens().toList()) {
      if (token.is("CASE")) {
        open.add(token);
      } else if (token.is("END") && !open.isEmpty()) {
        open.remove(open.size() - 1);
      }
    }
    return !open.isEmpty() && tokens.peek().is("FROM", "AS", ",", ")")
        ? error(
            "this CASE has no END",
            open.get(open.size() - 1).span(),
            "add `END` after `" + tokens.peek(-1).text() + "`")
        : Optional.empty();
  }

  private Optional<Diagnostic> curlyQuotes(SqlToken opening) {
    Source source = opening.span().source();
    Matcher quoted =
        Pattern.compile("[‘“]([^’”'\n]*)[’”']")
            .matcher(source.text())
            .region(opening.span().start(), source.text().length());
    return quoted.lookingAt()
        ? error(
            "text goes in straight single quotes",
            source.span(quoted.start(), quoted.end()),
            "write `'" + quoted.group(1) + "'`")
        : Optional.empty();
  }

  /** The tokens that precede the rejected one, in order. */
  private Stream<SqlToken> precedingTokens() {
    List<SqlToken> backwards =
        IntStream.iterate(-1, back -> back - 1)
            .mapToObj(tokens::peek)
            .takeWhile(token -> token.type() != SqlToken.Type.END)
            .toList();
    return Lists.reverse(backwards).stream();
  }

  private static boolean startsLineAfterValue(SqlToken before, SqlToken token) {
    return token.span().line() > before.span().line()
        && (before.isName() || isValue(before) || before.is(")"));
  }

  private static boolean isValue(SqlToken token) {
    return token.type() == SqlToken.Type.NUMBER || token.type() == SqlToken.Type.STRING;
  }

  private static Optional<Diagnostic> error(String summary, Span where, String fix) {
    return Optional.of(Diagnostic.error(ErrorCode.SYNTAX, summary).at(where).fix(fix));
  }
}
