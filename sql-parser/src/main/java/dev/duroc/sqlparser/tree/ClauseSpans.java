package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import java.util.Map;
import java.util.Optional;

/** The source span of each clause of one SELECT. */
public record ClauseSpans(Map<Clause, Span> spans) {
  /** A clause. {@link #LIMIT} includes OFFSET and FETCH. */
  public enum Clause {
    SELECT,
    FROM,
    WHERE,
    GROUP,
    HAVING,
    WINDOW,
    QUALIFY,
    ORDER,
    LIMIT
  }

  public Optional<Span> get(Clause clause) {
    return Optional.ofNullable(spans.get(clause));
  }
}
