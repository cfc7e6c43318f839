package dev.duroc.translate.pig.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Plans;
import dev.duroc.algebra.Recursion;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Mention;
import dev.duroc.sql.Query;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.SpecialFunctions;
import dev.duroc.sql.parse.Clauses;
import dev.duroc.sqltext.Tokens;
import dev.duroc.translate.pig.expression.Terms;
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
final class Captioning extends Rewriter {
  private final Query query;
  private final RexBuilder rex;

  Captioning(Query query, Captions captions) {
    super(captions);
    this.query = query;
    this.rex = query.plan().getCluster().getRexBuilder();
  }

  @Override
  RelNode rewrite(RelNode written) {
    if (written instanceof Recursion recursion) {
      throw Terms.refusal("WITH RECURSIVE")
          .at(recursion.query())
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
      captions.add(
          node,
          Caption.quoting(quotes(written, Clauses.Clause.ORDER))
              .resultingIn(quotes(written, Clauses.Clause.LIMIT)));
    } else if (node instanceof SetOp) {
      captions.add(node, Caption.quoting(operator(written).map(Quote::of).stream().toList()));
    }
    Mention mention = query.mentions().get(written);
    return mention == null || mention.kind() == Mention.Kind.JOINED ? node : named(node, mention);
  }

  private RelNode withSubqueries(RelNode node) {
    RelNode changed = node.accept(RexTrees.replacing(this::withCaptionedPlan));
    return changed.equals(node) ? node : captions.copy(node, changed);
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
  private RelNode named(RelNode node, Mention mention) {
    Quote quote = Quote.of(mention.text());
    if (node.getInputs().isEmpty() && !(node instanceof Values)) {
      return captions.name(
          captions.add(node, Caption.quoting(List.of(quote.after("FROM")))), mention.name());
    }
    RelNode named =
        captions.name(Plans.project(node, Plans.fields(node), node.getRowType()), mention.name());
    if (mention.kind() == Mention.Kind.ITEM) {
      return named;
    }
    String opening =
        mention.kind() == Mention.Kind.WITH
            ? "WITH " + quote.text() + " AS (...)"
            : "The view " + quote.text();
    return captions.add(named, Caption.quoting(List.of(new Quote(opening, quote.spans()))));
  }

  private void project(RelNode written, Project project) {
    if (project.getProjects().stream()
        .anyMatch(
            value ->
                RexTrees.contains(value, part -> RexUtil.isCallTo(part, SpecialFunctions.EACH)))) {
      throw Terms.refusal("UNNEST, or a function that gives rows,")
          .at(clause(written, Clauses.Clause.SELECT).orElse(Span.NOWHERE))
          .toException();
    }
    captions.add(project, Caption.quoting(quotes(written, Clauses.Clause.SELECT)));
    List<Span> calls = new ArrayList<>();
    for (Clauses.Clause clause :
        List.of(Clauses.Clause.SELECT, Clauses.Clause.ORDER, Clauses.Clause.QUALIFY)) {
      clause(written, clause).ifPresent(span -> calls.addAll(Phrases.windowFunctions(span)));
    }
    for (RexNode over :
        RexTrees.find(
            WindowFunctions.asWritten(project.getProjects()), RexOver.class::isInstance)) {
      String name = ((RexOver) over).getOperator().getName();
      Optional<Span> call =
          calls.stream()
              .filter(span -> new Tokens(span).peek().is(name))
              .findFirst()
              .or(() -> calls.stream().findFirst());
      call.ifPresent(calls::remove);
      call.ifPresent(span -> captions.addWindow(over, Quote.of(span)));
    }
  }

  private void aggregate(Aggregate written, RelNode node) {
    boolean distinct =
        written.getAggCallList().isEmpty()
            && written.getGroupCount() > 0
            && (follows(written, Aggregate.class::isInstance)
                || clause(written, Clauses.Clause.GROUP).isEmpty());
    if (distinct) {
      captions.add(
          node,
          Caption.saying(
              "DISTINCT compares whole rows, so it comes after the columns are chosen."));
    } else {
      forgetHelpers(written, node);
      captions.add(
          node,
          Caption.quoting(quotes(written, Clauses.Clause.GROUP))
              .resultingIn(quotes(written, Clauses.Clause.SELECT)));
    }
  }

  private RelNode filter(RelNode written, Filter filter) {
    Clauses.Clause clause = Clauses.Clause.WHERE;
    if (follows(written, input -> input instanceof Project project && project.containsOver())) {
      clause = Clauses.Clause.QUALIFY;
    } else {
      forgetHelpers(written, filter);
      clause = follows(written, Aggregate.class::isInstance) ? Clauses.Clause.HAVING : clause;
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
              && captions.name(input).isEmpty();
      int offset = sides.stream().mapToInt(Plans::width).sum();
      fields.addAll(
          RexUtil.shift(helper ? ((Project) input).getProjects() : Plans.fields(input), offset));
      sides.add(helper ? input.getInput(0) : input);
    }
    Optional<Span> phrase =
        Optional.ofNullable(query.mentions().get(written))
            .flatMap(
                item ->
                    clause(written, Clauses.Clause.FROM)
                        .flatMap(from -> Phrases.join(from, item.text())));
    RexNode on = placed(Plans.over(List.of(join.getCondition()), fields, rex).get(0), "ON", phrase);
    RelNode joined = Plans.join(sides.get(0), sides.get(1), join.getJoinType(), List.of(on));
    captions.add(joined, Caption.quoting(phrase.map(Quote::of).stream().toList()));
    return joined.getRowType().equals(join.getRowType())
        ? joined
        : Plans.project(joined, Plans.over(fields, Plans.fields(joined), rex), join.getRowType());
  }

  /** The condition, each of whose parts knows which of those in the text it is. */
  private RexNode placed(RexNode condition, String keyword, Optional<Span> clause) {
    List<Span> phrases = clause.map(span -> Phrases.conditions(span, keyword)).orElse(List.of());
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
              phrases, phrase -> known.stream().anyMatch(span -> Phrases.holds(phrase, span)));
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
      placed.add(captions.written(test, keyword, phrases.get(at), rex));
    }
    return RexUtil.composeConjunction(rex, placed);
  }

  /** A projection that a node of the same SELECT reads is Calcite's, and not the SELECT list. */
  private void forgetHelpers(RelNode written, RelNode node) {
    for (int i = 0; i < node.getInputs().size(); i++) {
      if (written.getInput(i) instanceof Project
          && together(written, written.getInput(i))
          && captions.name(node.getInput(i)).isEmpty()) {
        captions.forget(node.getInput(i));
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
        .flatMap(left -> Phrases.setOperator(left, query.text()));
  }

  /** Whether a node of the same SELECT, somewhere below this one, passes a test. */
  private boolean follows(RelNode node, Predicate<RelNode> test) {
    return node.getInputs().stream()
        .anyMatch(input -> together(node, input) && (test.test(input) || follows(input, test)));
  }

  private boolean together(RelNode one, RelNode other) {
    return Objects.equals(query.clauses().get(one), query.clauses().get(other));
  }

  private Optional<Span> clause(RelNode node, Clauses.Clause clause) {
    return Optional.ofNullable(query.clauses().get(node)).flatMap(clauses -> clauses.get(clause));
  }

  private List<Quote> quotes(RelNode node, Clauses.Clause clause) {
    return clause(node, clause).map(Quote::of).map(Quote::withoutWindows).stream().toList();
  }
}
