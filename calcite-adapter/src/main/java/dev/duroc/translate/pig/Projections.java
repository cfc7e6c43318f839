package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Lexicon;
import dev.duroc.sql.Clauses;
import dev.duroc.translate.pig.expression.Terms;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** A SELECT list becomes the terms of a FOREACH, which whatever reads them then writes. */
final class Projections {
  private Projections() {}

  static Relation translate(Project project, Demand demand, Translation translation) {
    Relation input =
        translation.translate(
            project.getInput(), demand.through(project.getProjects(), project.getRowType()));
    boolean computes = project.getProjects().stream().anyMatch(RexCall.class::isInstance);
    if (computes && !(input.isGrouped() && translation.together(project, project.getInput()))) {
      // A term that is used twice is written twice, so a subquery's columns are worked out first.
      input = input.computed("computed", translation.script());
    }
    Relation columns = columns(project, demand, input, translation.script());
    translation.quote(project, Clauses.Clause.SELECT);
    return columns;
  }

  /** The columns in demand. Those that are computed with further are worked out exactly. */
  static Relation columns(Project project, Demand demand, Relation input, Script script) {
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (int index : demand.used()) {
      RexNode expression = project.getProjects().get(index);
      Terms terms =
          demand.inspected().get(index) ? input.terms(script).exactly() : input.terms(script);
      // A column that had to be renamed keeps its new name.
      String name =
          demand
              .name(index, project.getRowType())
              .filter(wish -> Lexicon.isFieldName(wish) || !(expression instanceof RexInputRef))
              .orElseGet(() -> Names.describe(expression, input));
      columns.put(index, new Relation.Column(name, terms.translate(expression)));
    }
    return input.with(columns);
  }
}
