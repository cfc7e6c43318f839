package dev.duroc.sql;

import dev.duroc.diagnostic.Span;

/**
 * How a query brings in a relation.
 *
 * @param text the item of FROM, or the name where WITH or CREATE VIEW gives it
 * @param name what the query calls the relation; empty if nothing
 */
public record RelationReference(Kind kind, Span text, String name) {
  /** What is mentioned. */
  public enum Kind {
    /** A table, or a subquery in FROM. */
    ITEM,
    /** The right side of a join. */
    JOINED,
    WITH,
    VIEW
  }
}
