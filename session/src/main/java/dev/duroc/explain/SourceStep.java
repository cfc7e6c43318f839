package dev.duroc.explain;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A part of a script or query that produces rows: an alias, a table or a clause.
 *
 * @param name the alias, the table name or the clause's keyword
 * @param text the step's source text
 * @param schema for an alias, the output of DESCRIBE; otherwise empty
 * @param reads for an alias, the plans of the aliases that it reads; otherwise empty
 * @param nested whether the step is a bag in the nested block of the next FOREACH
 */
public record SourceStep(
    String name, String text, RelNode plan, String schema, List<RelNode> reads, boolean nested) {
  SourceStep(String name, String text, RelNode plan) {
    this(name, text, plan, "", List.of(), /* nested= */ false);
  }
}
