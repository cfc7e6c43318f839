package dev.duroc.session;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word in front of a query that asks for something other than its rows.
 *
 * @param word EXPLAIN, DESCRIBE or TRANSLATE, in capitals
 */
record SqlPrefix(String word, Span query) {
  private static final Pattern PREFIX =
      Pattern.compile("(?i)(EXPLAIN|DESCRIBE|TRANSLATE)\\b(?:\\s+PLAN\\s+FOR\\b)?\\s*");

  static Optional<SqlPrefix> of(Span statement) {
    Matcher prefix = PREFIX.matcher(statement.text());
    if (!prefix.lookingAt()) {
      return Optional.empty();
    }
    Span query = statement.source().span(statement.start() + prefix.end(), statement.end());
    if (query.text().regionMatches(true, 0, "ANALYZE", 0, "ANALYZE".length())) {
      throw Diagnostic.unsupported("EXPLAIN ANALYZE").at(statement).toException();
    }
    return Optional.of(new SqlPrefix(prefix.group(1).toUpperCase(Locale.ROOT), query));
  }
}
