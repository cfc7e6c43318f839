package dev.duroc.explain;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A part of a script or a query that has rows of its own: an alias, a table or a clause.
 *
 * @param name the alias, the table or the clause's keyword
 * @param text what the user wrote for it
 * @param schema what DESCRIBE says of an alias; else empty
 * @param reads the plans of the aliases that an alias reads; else none
 * @param nested whether it is a bag in the block of the next FOREACH
 */
public record SourceStep(
    String name, String text, RelNode plan, String schema, List<RelNode> reads, boolean nested) {
  SourceStep(String name, String text, RelNode plan) {
    this(name, text, plan, "", List.of(), /* nested= */ false);
  }
}
