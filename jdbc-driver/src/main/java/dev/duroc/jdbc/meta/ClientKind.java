package dev.duroc.jdbc.meta;

/** Whose code will read a connection's results. */
public enum ClientKind {
  DUROC,
  /**
   * Any other client of Avatica's protocol. It gets arrays as text. Avatica's own takes the digits
   * of a second from a column's precision, so that is what the precision then gives.
   */
  OTHER
}
