package dev.duroc.sql;

import dev.duroc.diagnostic.Span;

/**
 * How a query refers to a relation.
 *
 * @param text the FROM item, or the name in the WITH or CREATE VIEW that defines the relation
 * @param name the relation's name in the query; empty if it has none
 */
public record RelationReference(Kind kind, Span text, String name) {
  /** The kind of reference. */
  public enum Kind {
    /** A table, or a subquery in FROM. */
    ITEM,
    /** The right side of a join. */
    JOINED,
    WITH,
    VIEW
  }
}
