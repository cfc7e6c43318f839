package dev.duroc.sql;

import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.regex.Matcher;

/**
 * A complaint of Calcite's validator, and its surroundings.
 *
 * @param parts what the pattern that matches its text captured
 * @param aliases the names by which the SELECT knows its tables
 */
record Mistake(Matcher parts, Span span, Clauses clauses, List<String> aliases) {
  String part(int index) {
    return parts.group(index);
  }
}
