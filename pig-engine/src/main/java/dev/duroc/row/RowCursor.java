package dev.duroc.row;

/**
 * A source of rows. It is a class because the JVM dispatches a class's methods faster than an
 * interface's.
 */
public abstract class RowCursor {
  /** Moves to the next row, and returns whether there is one. */
  public abstract boolean next();
}
