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
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.parse.ClauseSpans;
import dev.duroc.sqllexer.SqlTokenStream;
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

/** The first pass: gives each node of the plan as written the words that it comes from. */
final class CommentAssigner extends RewritePass {
  private final PlannedQuery query;
  private final RexBuilder rex;

  CommentAssigner(PlannedQuery query, NodeComments comments) {
    super(comments);
    this.query = query;
    this.rex = query.plan().getCluster().getRexBuilder();
  }

  @Override
  RelNode rewrite(RelNode written) {
    if (written instanceof RecursiveUnion union) {
      throw RexTranslator.refusal("WITH RECURSIVE")
          .at(union.query())
          .because("Pig Latin has no loops")
          .fix("for a known number of levels, join the table with itself that often")
          .toException();
    }
    RelNode node = withSubqueries(withInputs(written));
    if (node instanceof Filter filter) {
      node = filter(written, filter);
    } else if (node instanceof Join join) {
      node = join(written, join);
    } else if (node instanceof Project project) {
      project(written, project);
    } else if (node instanceof Aggregate) {
      aggregate((Aggregate) written, node);
    } else if (node instanceof Sort) {
      comments.add(
          node,
          NodeComment.quoting(quotes(written, ClauseSpans.Clause.ORDER))
              .resultingIn(quotes(written, ClauseSpans.Clause.LIMIT)));
    } else if (node instanceof SetOp) {
      comments.add(
          node, NodeComment.quoting(operator(written).map(SourceExcerpt::of).stream().toList()));
    }
    RelationReference relationReference = query.mentions().get(written);
    return relationReference == null || relationReference.kind() == RelationReference.Kind.JOINED
        ? node
        : named(node, relationReference);
  }

  private RelNode withSubqueries(RelNode node) {
    RelNode changed = node.accept(RexTrees.replacing(this::withCaptionedPlan));
    return changed.equals(node) ? node : comments.copy(node, changed);
  }

  private @Nullable RexNode withCaptionedPlan(RexNode part) {
    Subquery subquery = Subquery.of(part);
    if (subquery == null) {
      return null;
    }
    return rex.makeCall(
        part.getType(),
        new Subquery(subquery.form(), subquery.comparison(), apply(subquery.plan())),
        RexTrees.replacing(this::withCaptionedPlan).apply(((RexCall) part).getOperands()));
  }

  /** A query's name goes on a projection of its own, which later passes have no cause to change. */
  private RelNode named(RelNode node, RelationReference relationReference) {
    SourceExcerpt sourceExcerpt = SourceExcerpt.of(relationReference.text());
    if (node.getInputs().isEmpty() && !(node instanceof Values)) {
      return comments.name(
          comments.add(node, NodeComment.quoting(List.of(sourceExcerpt.after("FROM")))),
          relationReference.name());
    }
    RelNode named =
        comments.name(
            RelNodes.project(node, RelNodes.fields(node), node.getRowType()),
            relationReference.name());
    if (relationReference.kind() == RelationReference.Kind.ITEM) {
      return named;
    }
    String opening =
        relationReference.kind() == RelationReference.Kind.WITH
            ? "WITH " + sourceExcerpt.text() + " AS (...)"
            : "The view " + sourceExcerpt.text();
    return comments.add(
        named, NodeComment.quoting(List.of(new SourceExcerpt(opening, sourceExcerpt.spans()))));
  }

  private void project(RelNode written, Project project) {
    if (project.getProjects().stream()
        .anyMatch(
            value ->
                RexTrees.contains(value, part -> RexUtil.isCallTo(part, InternalOperators.EACH)))) {
      throw RexTranslator.refusal("UNNEST, or a function that gives rows,")
          .at(clause(written, ClauseSpans.Clause.SELECT).orElse(Span.NOWHERE))
          .toException();
    }
    comments.add(project, NodeComment.quoting(quotes(written, ClauseSpans.Clause.SELECT)));
    List<Span> calls = new ArrayList<>();
    for (ClauseSpans.Clause clause :
        List.of(ClauseSpans.Clause.SELECT, ClauseSpans.Clause.ORDER, ClauseSpans.Clause.QUALIFY)) {
      clause(written, clause).ifPresent(span -> calls.addAll(ClauseSplitter.windowFunctions(span)));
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

  private void aggregate(Aggregate written, RelNode node) {
    boolean distinct =
        written.getAggCallList().isEmpty()
            && written.getGroupCount() > 0
            && (follows(written, Aggregate.class::isInstance)
                || clause(written, ClauseSpans.Clause.GROUP).isEmpty());
    if (distinct) {
      comments.add(
          node,
          NodeComment.saying(
              "DISTINCT compares whole rows, so it comes after the columns are chosen."));
    } else {
      forgetHelpers(written, node);
      comments.add(
          node,
          NodeComment.quoting(quotes(written, ClauseSpans.Clause.GROUP))
              .resultingIn(quotes(written, ClauseSpans.Clause.SELECT)));
    }
  }

  private RelNode filter(RelNode written, Filter filter) {
    ClauseSpans.Clause clause = ClauseSpans.Clause.WHERE;
    if (follows(written, input -> input instanceof Project project && project.containsOver())) {
      clause = ClauseSpans.Clause.QUALIFY;
    } else {
      forgetHelpers(written, filter);
      clause = follows(written, Aggregate.class::isInstance) ? ClauseSpans.Clause.HAVING : clause;
    }
    return filter.copy(
        filter.getTraitSet(),
        filter.getInput(),
        placed(filter.getCondition(), clause.name(), clause(written, clause)));
  }

  /**
   * Calcite works out what ON compares in projections below the join. This takes them out again.
   */
  private RelNode join(RelNode written, Join join) {
    forgetHelpers(written, join);
    List<RelNode> sides = new ArrayList<>();
    List<RexNode> fields = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      RelNode input = join.getInput(side);
      boolean helper =
          input instanceof Project
              && together(written, written.getInput(side))
              && comments.name(input).isEmpty();
      int offset = sides.stream().mapToInt(RelNodes::width).sum();
      fields.addAll(
          RexUtil.shift(helper ? ((Project) input).getProjects() : RelNodes.fields(input), offset));
      sides.add(helper ? input.getInput(0) : input);
    }
    Optional<Span> phrase =
        Optional.ofNullable(query.mentions().get(written))
            .flatMap(
                item ->
                    clause(written, ClauseSpans.Clause.FROM)
                        .flatMap(from -> ClauseSplitter.join(from, item.text())));
    RexNode on =
        placed(RelNodes.over(List.of(join.getCondition()), fields, rex).get(0), "ON", phrase);
    RelNode joined = RelNodes.join(sides.get(0), sides.get(1), join.getJoinType(), List.of(on));
    comments.add(joined, NodeComment.quoting(phrase.map(SourceExcerpt::of).stream().toList()));
    return joined.getRowType().equals(join.getRowType())
        ? joined
        : RelNodes.project(
            joined, RelNodes.over(fields, RelNodes.fields(joined), rex), join.getRowType());
  }

  /** The condition, each of whose parts knows which of those in the text it is. */
  private RexNode placed(RexNode condition, String keyword, Optional<Span> clause) {
    List<Span> phrases =
        clause.map(span -> ClauseSplitter.conditions(span, keyword)).orElse(List.of());
    List<RexNode> tests = RelOptUtil.conjunctions(condition);
    if (phrases.isEmpty() || tests.isEmpty()) {
      return condition;
    }
    List<RexNode> placed = new ArrayList<>();
    int at = -1;
    for (RexNode test : tests) {
      List<Span> known =
          Lists.transform(
              RexTrees.find(List.of(test), part -> !SourcePosition.of(part).equals(Span.NOWHERE)),
              SourcePosition::of);
      int found =
          Iterables.indexOf(
              phrases,
              phrase -> known.stream().anyMatch(span -> ClauseSplitter.holds(phrase, span)));
      // The halves of a BETWEEN do not say where they stand.
      boolean secondHalf =
          at >= 0
              && test.isA(SqlKind.LESS_THAN_OR_EQUAL)
              && Util.last(placed).isA(SqlKind.GREATER_THAN_OR_EQUAL)
              && tests.size() > phrases.size();
      at =
          tests.size() == phrases.size()
              ? placed.size()
              : found >= 0 ? found : secondHalf ? at : Math.min(at + 1, phrases.size() - 1);
      placed.add(comments.written(test, keyword, phrases.get(at), rex));
    }
    return RexUtil.composeConjunction(rex, placed);
  }

  /** A projection that a node of the same SELECT reads is Calcite's, and not the SELECT list. */
  private void forgetHelpers(RelNode written, RelNode node) {
    for (int i = 0; i < node.getInputs().size(); i++) {
      if (written.getInput(i) instanceof Project
          && together(written, written.getInput(i))
          && comments.name(node.getInput(i)).isEmpty()) {
        comments.forget(node.getInput(i));
      }
    }
  }

  private Optional<Span> operator(RelNode operation) {
    RelNode last = operation.getInput(0);
    while (last instanceof SetOp || (last instanceof Sort && last.getInput(0) instanceof SetOp)) {
      last = Util.last(last.getInputs());
    }
    return Optional.ofNullable(query.clauses().get(last))
        .filter(unused -> !together(operation, operation.getInput(0)))
        .flatMap(clauses -> clauses.spans().values().stream().reduce(Span::to))
        .flatMap(left -> ClauseSplitter.setOperator(left, query.text()));
  }

  /** Whether a node of the same SELECT, somewhere below this one, passes a test. */
  private boolean follows(RelNode node, Predicate<RelNode> test) {
    return node.getInputs().stream()
        .anyMatch(input -> together(node, input) && (test.test(input) || follows(input, test)));
  }

  private boolean together(RelNode one, RelNode other) {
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
