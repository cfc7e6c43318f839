package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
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
final class ProjectTranslator {
  private ProjectTranslator() {}

  static PigRelation translate(Project project, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    Optional<String> name = translator.comments().name(project);
    if (name.isEmpty()) {
      return columns(project, translator.caption(project), translator);
    }
    script.say(translator.caption(project));
    boolean telling = NameSuggester.isTelling(name.get());
    PigRelation rows =
        columns(
            project, telling ? NodeComment.NONE.named(name.get()) : NodeComment.NONE, translator);
    // A term that is used twice is written twice, so a subquery's columns are worked out first.
    rows =
        translator.demand(project).used().isEmpty()
            ? rows.computed("selected", script)
            : rows.settle(NameSuggester.selected(rows), script);
    SortedMap<Integer, PigRelation.Column> owned = new TreeMap<>(rows.columns());
    owned.replaceAll(
        (index, column) -> new PigRelation.Column(column.name(), column.expression(), name.get()));
    return telling
        ? rows.with(owned)
            .as(script.rename(rows.alias(), name.get()))
            .about(PigNameAllocator.sanitized(name.get()).toLowerCase(Locale.ROOT))
        : rows.with(owned);
  }

  /** Whether a column is a field or a scalar, which may as well be read where it is wanted. */
  static boolean isCheap(PigRelation.Column column) {
    return column.isField()
        || column.expression().expression() instanceof Expression.Projection
        || column.expression().constant() != null;
  }

  /** The columns in demand. Those that are computed with further are worked out exactly. */
  private static PigRelation columns(
      Project project, NodeComment comment, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.demand(project);
    PigRelation input = translator.rows(project.getInput());
    List<RexNode> worked =
        usage.used().asList().stream()
            .map(project.getProjects()::get)
            .filter(value -> PlanProperties.column(value).isEmpty())
            .toList();
    if (usage.used().asList().stream()
        .anyMatch(index -> !isRenaming(project.getProjects().get(index), project, translator))) {
      input = input.open(script);
    }
    if (!input.pending().grouped()
        && !input.only(RelOptUtil.InputFinder.bits(worked, null)).columns().values().stream()
            .allMatch(ProjectTranslator::isCheap)) {
      input = input.computed("computed", script);
    }
    if (input.columns().isEmpty() && !usage.used().isEmpty() && !ValuesTranslator.areIn(project)) {
      script.ignoresFields();
    }
    List<String> notes = new ArrayList<>();
    RexTranslator expressions = input.terms(script.notingIn(notes));
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (int index : usage.used()) {
      RexNode expression = project.getProjects().get(index);
      Optional<PigRelation.Column> same = PlanProperties.column(expression).map(input::column);
      // A column that had to be renamed keeps its new name.
      Optional<String> wish =
          usage
              .name(index, project.getRowType())
              .filter(name -> PigKeywords.isFieldName(name) || same.isEmpty());
      PigExpression term =
          (usage.inspected().get(index) ? expressions.exactly() : expressions)
              .translate(expression);
      columns.put(
          index,
          new PigRelation.Column(
              wish.orElse(NameSuggester.expression(expression, input)),
              term,
              same.map(PigRelation.Column::owner).orElse("")));
    }
    return input.with(columns).saying(comment, notes);
  }

  private static boolean isRenaming(RexNode value, Project project, QueryTranslator translator) {
    return PlanProperties.column(value).isPresent()
        && translator
                .rows(project.getInput())
                .terms(translator.script())
                .translate(value)
                .expression()
            instanceof Expression.Reference;
  }
}
