package dev.duroc.algebra;

import java.io.Serializable;

/**
 * The encoding of one file, and the range of its lines that hold the table's rows.
 *
 * @param encoding the name of the file's character set
 * @param linesAbove the number of lines before the rows, including any header; 0 if only a header
 *     precedes them
 * @param lastLine the last line, counted from 1, on which a row may start
 */
public record RowRange(String encoding, long linesAbove, long lastLine) implements Serializable {
  public static final long END_OF_FILE = Long.MAX_VALUE;
  public static final RowRange PLAIN = new RowRange("UTF-8", 0, END_OF_FILE);

  /**
   * Whether the rows are UTF-8 and extend to the end of the file, so that a reader can start at any
   * offset.
   */
  public boolean isSeekable() {
    return encoding.equals(PLAIN.encoding) && lastLine == END_OF_FILE;
  }
}
