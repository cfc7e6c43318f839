package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.translate.pig.expression.IntervalTranslator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.commons.lang3.Strings;

/**
 * Translates a SELECT list to the expressions of a pending FOREACH, which the consuming operator
 * writes.
 */
final class ProjectTranslator {
  private ProjectTranslator() {}

  static PigRelation translate(Project project, QueryTranslator translator) {
    NodeComment comment = translator.comment(project);
    return translator
        .comments()
        .name(project)
        .map(
            name ->
                translator
                    .script()
                    .comments()
                    .within(comment, () -> named(project, name, translator)))
        .orElseGet(() -> columns(project, comment, translator));
  }

  /** Translates a WITH query, a view or a subquery in FROM. */
  private static PigRelation named(Project project, String name, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    boolean descriptive = NameSuggester.isDescriptive(name);
    PigRelation rows =
        columns(project, descriptive ? NodeComment.NONE.named(name) : NodeComment.NONE, translator);
    // An expression is repeated at each use, so materialise a subquery's columns first.
    rows =
        translator.usage(project).used().isEmpty()
            ? rows.ensureFields(script)
            : rows.materialize(script);
    SortedMap<Integer, PigRelation.Column> owned = new TreeMap<>(rows.columns());
    owned.replaceAll(
        (index, column) -> new PigRelation.Column(column.name(), column.expression(), name));
    return descriptive
        ? rows.with(owned)
            .withAlias(script.rename(rows.alias(), name))
            .withSubject(Nouns.words(name).replaceFirst("^cte_|_cte$", ""))
        : rows.with(owned);
  }

  /** Whether a column is a field or a scalar, and so cheap enough to repeat wherever it is used. */
  static boolean isCheap(PigRelation.Column column) {
    return column.isField()
        || column.expression().isEmptyAsNull()
        || column.expression().expression() instanceof Expression.Projection
        || (column.expression().expression() instanceof Expression.Cast cast
            && cast.operand() instanceof Expression.Position)
        || column.expression().constant() != null;
  }

  /**
   * Translates the used columns. A column that feeds further computation is evaluated with exact
   * arithmetic.
   */
  private static PigRelation columns(
      Project project, NodeComment comment, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.usage(project);
    PigRelation input = translator.rows(project.getInput());
    List<RexNode> computed =
        usage.used().asList().stream()
            .map(project.getProjects()::get)
            .filter(value -> PlanProperties.column(value).isEmpty())
            .toList();
    if (usage.used().asList().stream()
        .anyMatch(index -> !isRenaming(project.getProjects().get(index), project, translator))) {
      input = input.ensureFlattened(script);
    }
    if (!input.pending().grouped()
        && (!input.retain(RelOptUtil.InputFinder.bits(computed, null)).columns().values().stream()
                .allMatch(ProjectTranslator::isCheap)
            || computeWithMissing(computed, input, script))) {
      input = input.ensureFields(script);
    }
    if (input.columns().isEmpty()
        && !usage.used().isEmpty()
        && !ValuesTranslator.isValues(project)) {
      script.ignoresFields();
    }
    List<String> notes = new ArrayList<>();
    RexTranslator expressions = input.rexTranslator(script.deferringNotesTo(notes));
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (int index : usage.used()) {
      RexNode expression = project.getProjects().get(index);
      Optional<PigRelation.Column> same = PlanProperties.column(expression).map(input::column);

      Optional<String> preferredName =
          usage
              .name(index, project.getRowType())
              .filter(name -> same.isEmpty() || isRenamed(same.get(), name, translator));
      PigExpression translated =
          usage.inspected().get(index)
              ? expressions.exactly().translate(expression)
              : IntervalTranslator.asDays(expression, expressions)
                  .orElseGet(() -> expressions.translate(expression));
      columns.put(
          index,
          new PigRelation.Column(
              preferredName.orElse(ColumnNames.of(expression, input)),
              translated,
              same.map(PigRelation.Column::owner).orElse("")));
    }
    // A subquery's list is quoted in full, though only some of it may be computed.
    boolean pruned =
        script.comments().hasNewQuote(translator.comment(project))
            && translator.comments().name(project).isEmpty()
            && !columns.isEmpty()
            && Ord.zip(project.getProjects()).stream()
                .anyMatch(
                    value ->
                        !usage.used().get(value.i)
                            && !RexUtil.isLiteral(value.e, true)
                            && !project
                                .getRowType()
                                .getFieldNames()
                                .get(value.i)
                                .equals("QualifyExpression"));
    return input
        .with(columns)
        .withComment(
            pruned ? comment.and("Of these columns, keep those that later steps use.") : comment,
            notes);
  }

  /**
   * Whether a column should take a name. It keeps its own if the other differs only in case, is a
   * keyword that its own is made from, or has a number that Calcite added.
   */
  private static boolean isRenamed(
      PigRelation.Column column, String name, QueryTranslator translator) {
    return (PigKeywords.isFieldName(PigNameAllocator.sanitized(name))
            || !Strings.CI.contains(column.name(), name))
        && !name.equalsIgnoreCase(column.name())
        && !(name.matches(".*\\d") && !translator.mentions(name));
  }

  /** Whether some expressions need a string's NULL itself, and do not only test for it. */
  private static boolean computeWithMissing(
      List<RexNode> computed, PigRelation input, PigScriptBuilder script) {
    RexTranslator expressions = input.rexTranslator(script.deferringNotesTo(new ArrayList<>()));
    return input.hasEmptyAsNull()
        && computed.stream().map(expressions::translate).anyMatch(PigExpression::hasEmptyAsNull);
  }

  private static boolean isRenaming(RexNode value, Project project, QueryTranslator translator) {
    return PlanProperties.column(value).isPresent()
        && translator
                .rows(project.getInput())
                .rexTranslator(translator.script())
                .translate(value)
                .expression()
            instanceof Expression.Reference;
  }
}
