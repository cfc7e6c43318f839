package dev.duroc.translate.pig.plan;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import java.util.List;

/** Some of the query's own words, on one line, and where they stand. */
public record Quote(String text, List<Span> spans) {
  private static final int LONGEST_SELECT_LIST = 40;

  /** The words of a span. Subqueries are cut short, since they have statements of their own. */
  static Quote of(Span span) {
    StringBuilder line = new StringBuilder();
    for (Tokens tokens = new Tokens(span); !tokens.atEnd(); ) {
      boolean gap = !line.isEmpty() && tokens.peek(-1).span().end() < tokens.peek().span().start();
      line.append(gap ? " " : "");
      if (tokens.peek().is("(") && tokens.peek(1).is("SELECT", "WITH")) {
        Span start = tokens.peek(1).span();
        tokens.skip();
        line.append(opening(start.to(tokens.peek(-2).span())));
      } else {
        line.append(tokens.next().text());
      }
    }
    return new Quote(line.toString(), List.of(span));
  }

  /** The same without what stands after OVER, which the window's own statements quote. */
  Quote withoutWindows() {
    return new Quote(
        text.replaceAll("(?i)\\bOVER ?\\((?:[^()]|\\([^()]*+\\))++\\)", "OVER (...)"), spans);
  }

  Quote after(String words) {
    return new Quote(words + " " + text, spans);
  }

  private static String opening(Span subquery) {
    Tokens tokens = new Tokens(subquery);
    Token first = tokens.next();
    while (!tokens.atEnd() && !tokens.peek().is("FROM")) {
      tokens.skip();
    }
    String list = of(first.span().to(tokens.peek(-1).span())).text();
    boolean brief = first.is("SELECT") && list.length() <= LONGEST_SELECT_LIST;
    return "(" + (brief ? list : first.text()) + (brief && tokens.atEnd() ? ")" : " ...)");
  }
}
