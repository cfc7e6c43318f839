package dev.duroc.algebra;

import java.io.Serializable;

/**
 * Where in one file the rows of its table lie.
 *
 * @param encoding the name of its character set
 * @param linesAbove how many lines precede the rows, with any header; 0 if only a header does
 * @param lastLine the last line, counted from 1, on which a row may start
 */
public record RowRange(String encoding, long linesAbove, long lastLine) implements Serializable {
  public static final long TO_THE_END = Long.MAX_VALUE;
  public static final RowRange PLAIN = new RowRange("UTF-8", 0, TO_THE_END);

  /** Whether the rows are UTF-8 and run to the end, so that a reader can start anywhere. */
  public boolean isSeekable() {
    return encoding.equals(PLAIN.encoding) && lastLine == TO_THE_END;
  }
}
