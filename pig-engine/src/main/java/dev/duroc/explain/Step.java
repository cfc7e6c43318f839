package dev.duroc.explain;

import org.apache.calcite.rel.RelNode;

/**
 * A part of a script or a query that has rows of its own: an alias, a table or a clause.
 *
 * @param name the alias, the table or the clause's keyword
 * @param text what the user wrote for it
 * @param nested whether it is a bag in the block of the next FOREACH
 */
public record Step(String name, String text, RelNode plan, boolean nested) {
  Step(String name, String text, RelNode plan) {
    this(name, text, plan, /* nested= */ false);
  }
}
