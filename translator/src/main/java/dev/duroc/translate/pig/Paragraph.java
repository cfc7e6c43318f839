package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Statement;
import java.util.List;

/**
 * A statement of a translated script, and the comments above it.
 *
 * @param heading the comments that open a section, if this is its first statement
 * @param sql the parts of the query that it translates
 */
record Paragraph(List<String> heading, List<String> comments, Statement statement, List<Span> sql) {
  Paragraph with(Statement replacement) {
    return new Paragraph(heading, comments, replacement, sql);
  }
}
