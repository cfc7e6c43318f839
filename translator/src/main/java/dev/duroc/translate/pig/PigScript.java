package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import java.util.List;

/**
 * A finished translation.
 *
 * @param text the script, ending in a line break
 * @param parts its statements, in order
 */
public record PigScript(String text, List<Part> parts) {
  /**
   * Where a statement stands in the text, without its comments. The end is exclusive.
   *
   * @param sql the stretches of SQL that it comes from; none for a DEFINE, a DUMP or a STORE
   */
  public record Part(int start, int end, List<Span> sql) {}
}
