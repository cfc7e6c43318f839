package dev.duroc.translate.pig.plan;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.List;

/** An excerpt of the SQL text, reduced to one line, and its source positions. */
public record SourceExcerpt(String text, List<Span> spans) {
  private static final int MAX_SELECT_LIST_LENGTH = 40;

  /** The text of a span. Subqueries are abbreviated, since they have statements of their own. */
  static SourceExcerpt of(Span span) {
    StringBuilder line = new StringBuilder();
    for (SqlTokenStream tokens = new SqlTokenStream(span); !tokens.atEnd(); ) {
      boolean gap = !line.isEmpty() && tokens.peek(-1).span().end() < tokens.peek().span().start();
      line.append(gap ? " " : "");
      if (tokens.peek().is("(") && tokens.peek(1).is("SELECT", "WITH")) {
        Span start = tokens.peek(1).span();
        tokens.skip();
        line.append(abbreviate(start.to(tokens.peek(-2).span())));
      } else {
        line.append(tokens.next().text());
      }
    }
    return new SourceExcerpt(line.toString(), List.of(span));
  }

  /**
   * This excerpt without the window specifications after OVER, which the window's own statements
   * quote.
   */
  SourceExcerpt withoutWindows() {
    return new SourceExcerpt(
        text.replaceAll("(?i)\\bOVER ?\\((?:[^()]|\\([^()]*+\\))++\\)", "OVER (...)"), spans);
  }

  SourceExcerpt withPrefix(String words) {
    return new SourceExcerpt(words + " " + text, spans);
  }

  private static String abbreviate(Span subquery) {
    SqlTokenStream tokens = new SqlTokenStream(subquery);
    SqlToken first = tokens.next();
    while (!tokens.atEnd() && !tokens.peek().is("FROM")) {
      tokens.skip();
    }
    String list = of(first.span().to(tokens.peek(-1).span())).text();
    boolean brief = first.is("SELECT") && list.length() <= MAX_SELECT_LIST_LENGTH;
    return "(" + (brief ? list : first.text()) + (brief && tokens.atEnd() ? ")" : " ...)");
  }
}
