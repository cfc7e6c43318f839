package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Lexicon;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Demand;
import dev.duroc.translate.pig.plan.Facts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** A SELECT list becomes the terms of a FOREACH, which whatever reads them then writes. */
final class Projections {
  private Projections() {}

  static Relation translate(Project project, Translation translation) {
    Script script = translation.script();
    Optional<String> name = translation.captions().name(project);
    if (name.isEmpty()) {
      return columns(project, translation.caption(project), translation);
    }
    script.say(translation.caption(project));
    boolean telling = Naming.isTelling(name.get());
    Relation rows =
        columns(project, telling ? Caption.NONE.named(name.get()) : Caption.NONE, translation);
    // A term that is used twice is written twice, so a subquery's columns are worked out first.
    rows =
        translation.demand(project).used().isEmpty()
            ? rows.computed("selected", script)
            : rows.settle(Naming.selected(rows), script);
    SortedMap<Integer, Relation.Column> owned = new TreeMap<>(rows.columns());
    owned.replaceAll(
        (index, column) -> new Relation.Column(column.name(), column.term(), name.get()));
    return telling
        ? rows.with(owned)
            .as(script.rename(rows.alias(), name.get()))
            .about(Names.sanitized(name.get()).toLowerCase(Locale.ROOT))
        : rows.with(owned);
  }

  /** Whether a column is a field or a scalar, which may as well be read where it is wanted. */
  static boolean isCheap(Relation.Column column) {
    return column.isField()
        || column.term().expression() instanceof Expression.Projection
        || column.term().constant() != null;
  }

  /** The columns in demand. Those that are computed with further are worked out exactly. */
  private static Relation columns(Project project, Caption caption, Translation translation) {
    Script script = translation.script();
    Demand demand = translation.demand(project);
    Relation input = translation.rows(project.getInput());
    List<RexNode> worked =
        demand.used().asList().stream()
            .map(project.getProjects()::get)
            .filter(value -> Facts.column(value).isEmpty())
            .toList();
    if (demand.used().asList().stream()
        .anyMatch(index -> !isRenaming(project.getProjects().get(index), project, translation))) {
      input = input.open(script);
    }
    if (!input.pending().grouped()
        && !input.only(RelOptUtil.InputFinder.bits(worked, null)).columns().values().stream()
            .allMatch(Projections::isCheap)) {
      input = input.computed("computed", script);
    }
    if (input.columns().isEmpty() && !demand.used().isEmpty() && !Constants.areIn(project)) {
      script.ignoresFields();
    }
    List<String> notes = new ArrayList<>();
    Terms terms = input.terms(script.notingIn(notes));
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (int index : demand.used()) {
      RexNode expression = project.getProjects().get(index);
      Optional<Relation.Column> same = Facts.column(expression).map(input::column);
      // A column that had to be renamed keeps its new name.
      Optional<String> wish =
          demand
              .name(index, project.getRowType())
              .filter(name -> Lexicon.isFieldName(name) || same.isEmpty());
      Term term = (demand.inspected().get(index) ? terms.exactly() : terms).translate(expression);
      columns.put(
          index,
          new Relation.Column(
              wish.orElse(Naming.expression(expression, input)),
              term,
              same.map(Relation.Column::owner).orElse("")));
    }
    return input.with(columns).saying(caption, notes);
  }

  private static boolean isRenaming(RexNode value, Project project, Translation translation) {
    return Facts.column(value).isPresent()
        && translation
                .rows(project.getInput())
                .terms(translation.script())
                .translate(value)
                .expression()
            instanceof Expression.Reference;
  }
}
