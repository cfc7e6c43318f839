package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import java.util.List;

/**
 * The result of translating SQL to Pig Latin.
 *
 * @param text the script, ending in a line break
 * @param parts its statements, in order
 * @param guarded whether it has code for rows that most data does not have
 */
public record PigScript(String text, List<Part> parts, boolean guarded) {
  /**
   * The position of a statement in the text, excluding its comments. The end is exclusive.
   *
   * @param sql the spans of SQL that it was translated from; empty for a DEFINE, DUMP or STORE
   */
  public record Part(int start, int end, List<Span> sql) {}
}
