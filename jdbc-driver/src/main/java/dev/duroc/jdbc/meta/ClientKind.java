package dev.duroc.jdbc.meta;

/** The kind of client that will read a connection's results. */
public enum ClientKind {
  DUROC,
  /**
   * Any other client of Avatica's protocol. It receives arrays as strings. Avatica's own client
   * takes the number of fractional second digits from a column's precision, so the precision is set
   * to that number.
   */
  OTHER
}
