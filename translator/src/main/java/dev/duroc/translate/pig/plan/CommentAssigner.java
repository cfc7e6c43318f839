package dev.duroc.translate.pig.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.RelationReference;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.tree.ClauseSpans;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The first pass: annotates each node of the original plan with the SQL text that it comes from.
 */
final class CommentAssigner extends RewritePass {
  private final PlannedQuery query;
  private final RexBuilder rex;

  CommentAssigner(PlannedQuery query, NodeComments comments) {
    super(comments);
    this.query = query;
    this.rex = query.plan().getCluster().getRexBuilder();
  }

  @Override
  RelNode rewrite(RelNode original) {
    if (original instanceof RecursiveUnion union) {
      throw RexTranslator.unsupported("WITH RECURSIVE")
          .at(union.nameSpan())
          .because("Pig Latin has no loops")
          .fix("for a known number of levels, join the table with itself that many times")
          .toException();
    }
    RelNode node = withSubqueries(withInputs(original));
    if (node instanceof Filter filter) {
      node = filter(original, filter);
    } else if (node instanceof Join join) {
      node = join(original, join);
    } else if (node instanceof Project project) {
      project(original, project);
    } else if (node instanceof Aggregate) {
      aggregate((Aggregate) original, node);
    } else if (node instanceof Sort) {
      comments.add(
          node,
          NodeComment.quoting(quotes(original, ClauseSpans.Clause.ORDER))
              .withResults(quotes(original, ClauseSpans.Clause.LIMIT)));
    } else if (node instanceof SetOp) {
      comments.add(
          node,
          NodeComment.quoting(setOperatorSpan(original).map(SourceExcerpt::of).stream().toList()));
    }
    RelationReference reference = query.references().get(original);
    return reference == null || reference.kind() == RelationReference.Kind.JOINED
        ? node
        : named(node, reference);
  }

  private RelNode withSubqueries(RelNode node) {
    RelNode changed = node.accept(RexTrees.replacing(this::withCommentedPlan));
    return changed.equals(node) ? node : comments.copy(node, changed);
  }

  private @Nullable RexNode withCommentedPlan(RexNode part) {
    Subquery subquery = Subquery.of(part);
    if (subquery == null) {
      return null;
    }
    return rex.makeCall(
        part.getType(),
        new Subquery(subquery.form(), subquery.comparison(), apply(subquery.plan())),
        RexTrees.replacing(this::withCommentedPlan).apply(((RexCall) part).getOperands()));
  }

  /**
   * Records a relation's name. A query's name goes on a separate projection, which later passes
   * have no reason to change.
   */
  private RelNode named(RelNode node, RelationReference reference) {
    SourceExcerpt excerpt = SourceExcerpt.of(reference.text());
    if (node.getInputs().isEmpty() && !(node instanceof Values)) {
      return comments.name(
          comments.add(node, NodeComment.quoting(List.of(excerpt.withPrefix("FROM")))),
          reference.name());
    }
    RelNode named =
        comments.name(
            RelNodes.project(node, RelNodes.fields(node), node.getRowType()), reference.name());
    if (reference.kind() == RelationReference.Kind.ITEM) {
      return named;
    }
    String opening =
        reference.kind() == RelationReference.Kind.WITH
            ? "WITH " + excerpt.text() + " AS (...)"
            : "The view " + excerpt.text();
    return comments.add(
        named, NodeComment.quoting(List.of(new SourceExcerpt(opening, excerpt.spans()))));
  }

  private void project(RelNode original, Project project) {
    comments.add(project, NodeComment.quoting(quotes(original, ClauseSpans.Clause.SELECT)));
    List<Span> calls = new ArrayList<>();
    for (ClauseSpans.Clause clause :
        List.of(ClauseSpans.Clause.SELECT, ClauseSpans.Clause.ORDER, ClauseSpans.Clause.QUALIFY)) {
      clause(original, clause)
          .ifPresent(span -> calls.addAll(ClauseSplitter.windowFunctions(span)));
    }
    for (RexNode over :
        RexTrees.find(
            WindowFunctionRewriter.asWritten(project.getProjects()), RexOver.class::isInstance)) {
      String name = ((RexOver) over).getOperator().getName();
      Optional<Span> call =
          calls.stream()
              .filter(span -> new SqlTokenStream(span).peek().is(name))
              .findFirst()
              .or(() -> calls.stream().findFirst());
      call.ifPresent(calls::remove);
      call.ifPresent(span -> comments.addWindow(over, SourceExcerpt.of(span)));
    }
  }

  private void aggregate(Aggregate original, RelNode node) {
    boolean distinct =
        original.getAggCallList().isEmpty()
            && original.getGroupCount() > 0
            && (hasDescendant(original, Aggregate.class::isInstance)
                || clause(original, ClauseSpans.Clause.GROUP).isEmpty());
    if (distinct) {
      comments.add(
          node,
          NodeComment.of(
              "DISTINCT compares whole rows, so it comes after the columns are chosen."));
    } else {
      clearHelperComments(original, node);
      comments.add(
          node,
          NodeComment.quoting(quotes(original, ClauseSpans.Clause.GROUP))
              .withResults(quotes(original, ClauseSpans.Clause.SELECT)));
    }
  }

  private RelNode filter(RelNode original, Filter filter) {
    ClauseSpans.Clause clause = ClauseSpans.Clause.WHERE;
    if (hasDescendant(
        original, input -> input instanceof Project project && project.containsOver())) {
      clause = ClauseSpans.Clause.QUALIFY;
    } else {
      clearHelperComments(original, filter);
      clause =
          hasDescendant(original, Aggregate.class::isInstance) ? ClauseSpans.Clause.HAVING : clause;
    }
    return filter.copy(
        filter.getTraitSet(),
        filter.getInput(),
        withPositions(filter.getCondition(), clause.name(), clause(original, clause)));
  }

  /** Inlines the projections that Calcite adds below a join to compute the operands of ON. */
  private RelNode join(RelNode original, Join join) {
    clearHelperComments(original, join);
    List<RelNode> sides = new ArrayList<>();
    List<RexNode> fields = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      RelNode input = join.getInput(side);
      boolean helper =
          input instanceof Project
              && inSameSelect(original, original.getInput(side))
              && comments.name(input).isEmpty();
      int offset = sides.stream().mapToInt(RelNodes::width).sum();
      fields.addAll(
          RexUtil.shift(helper ? ((Project) input).getProjects() : RelNodes.fields(input), offset));
      sides.add(helper ? input.getInput(0) : input);
    }
    Optional<Span> phrase =
        Optional.ofNullable(query.references().get(original))
            .flatMap(
                item ->
                    clause(original, ClauseSpans.Clause.FROM)
                        .flatMap(from -> ClauseSplitter.join(from, item.text())));
    RexNode on =
        withPositions(
            RelNodes.substitute(List.of(join.getCondition()), fields, rex).get(0), "ON", phrase);
    RelNode joined = RelNodes.join(sides.get(0), sides.get(1), join.getJoinType(), List.of(on));
    comments.add(joined, NodeComment.quoting(phrase.map(SourceExcerpt::of).stream().toList()));
    return joined.getRowType().equals(join.getRowType())
        ? joined
        : RelNodes.project(
            joined, RelNodes.substitute(fields, RelNodes.fields(joined), rex), join.getRowType());
  }

  /** Tags each conjunct of a condition with its position in the SQL text. */
  private RexNode withPositions(RexNode condition, String keyword, Optional<Span> clause) {
    List<Span> phrases =
        clause.map(span -> ClauseSplitter.conditions(span, keyword)).orElse(List.of());
    List<RexNode> conjuncts = RelOptUtil.conjunctions(condition);
    if (phrases.isEmpty() || conjuncts.isEmpty()) {
      return condition;
    }
    List<RexNode> positioned = new ArrayList<>();
    int at = -1;
    for (RexNode predicate : conjuncts) {
      List<Span> known =
          Lists.transform(
              RexTrees.find(
                  List.of(predicate), part -> !SourcePosition.of(part).equals(Span.NOWHERE)),
              SourcePosition::of);
      int found =
          Iterables.indexOf(
              phrases,
              phrase -> known.stream().anyMatch(span -> ClauseSplitter.contains(phrase, span)));
      // The two halves of a BETWEEN have no source position.
      boolean secondHalf =
          at >= 0
              && predicate.isA(SqlKind.LESS_THAN_OR_EQUAL)
              && Util.last(positioned).isA(SqlKind.GREATER_THAN_OR_EQUAL)
              && conjuncts.size() > phrases.size();
      at =
          conjuncts.size() == phrases.size()
              ? positioned.size()
              : found >= 0 ? found : secondHalf ? at : Math.min(at + 1, phrases.size() - 1);
      positioned.add(comments.recordPredicate(predicate, keyword, phrases.get(at), rex));
    }
    return RexUtil.composeConjunction(rex, positioned);
  }

  /**
   * Removes the comment from a projection that feeds a node of the same SELECT. Calcite added that
   * projection; it is not the SELECT list.
   */
  private void clearHelperComments(RelNode original, RelNode node) {
    for (int i = 0; i < node.getInputs().size(); i++) {
      if (original.getInput(i) instanceof Project
          && inSameSelect(original, original.getInput(i))
          && comments.name(node.getInput(i)).isEmpty()) {
        comments.remove(node.getInput(i));
      }
    }
  }

  private Optional<Span> setOperatorSpan(RelNode operation) {
    RelNode last = operation.getInput(0);
    while (last instanceof SetOp || (last instanceof Sort && last.getInput(0) instanceof SetOp)) {
      last = Util.last(last.getInputs());
    }
    return Optional.ofNullable(query.clauses().get(last))
        .filter(unused -> !inSameSelect(operation, operation.getInput(0)))
        .flatMap(clauses -> clauses.spans().values().stream().reduce(Span::to))
        .flatMap(left -> ClauseSplitter.setOperator(left, query.text()));
  }

  /** Whether a descendant of a node that belongs to the same SELECT satisfies a predicate. */
  private boolean hasDescendant(RelNode node, Predicate<RelNode> predicate) {
    return node.getInputs().stream()
        .anyMatch(
            input ->
                inSameSelect(node, input)
                    && (predicate.test(input) || hasDescendant(input, predicate)));
  }

  private boolean inSameSelect(RelNode one, RelNode other) {
    return Objects.equals(query.clauses().get(one), query.clauses().get(other));
  }

  private Optional<Span> clause(RelNode node, ClauseSpans.Clause clause) {
    return Optional.ofNullable(query.clauses().get(node)).flatMap(clauses -> clauses.get(clause));
  }

  private List<SourceExcerpt> quotes(RelNode node, ClauseSpans.Clause clause) {
    return clause(node, clause).map(SourceExcerpt::of).map(SourceExcerpt::withoutWindows).stream()
        .toList();
  }
}
