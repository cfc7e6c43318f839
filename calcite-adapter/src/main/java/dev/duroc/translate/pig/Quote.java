package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Tokens;
import java.util.List;

/** Some of the query's own words, on one line, and where they stand. */
record Quote(String text, List<Span> spans) {
  static Quote of(Span span) {
    StringBuilder line = new StringBuilder();
    for (Tokens tokens = new Tokens(span); !tokens.atEnd(); ) {
      boolean gap = !line.isEmpty() && tokens.peek(-1).span().end() < tokens.peek().span().start();
      line.append(gap ? " " : "").append(tokens.next().text());
    }
    return new Quote(line.toString(), span.equals(Span.NOWHERE) ? List.of() : List.of(span));
  }
}
