package dev.duroc.explain;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.Subquery;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.RelationReference;
import dev.duroc.sqlparser.tree.ClauseSpans;
import dev.duroc.sqlparser.tree.ClauseSpans.Clause;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Lists the steps of a SQL query: its tables and clauses, in logical evaluation order. */
public final class SqlSteps {
  private final PlannedQuery query;
  private final List<SourceStep> steps = new ArrayList<>();
  private final Set<RelNode> seen = new HashSet<>();

  private SqlSteps(PlannedQuery query) {
    this.query = query;
  }

  public static List<SourceStep> of(PlannedQuery query) {
    SqlSteps walk = new SqlSteps(query);
    walk.visit(query.plan(), null, /* standalone= */ true);
    if (walk.steps.isEmpty() || Util.last(walk.steps).plan() != query.plan()) {
      walk.steps.add(new SourceStep("result", "the result", query.plan()));
    }
    return walk.steps;
  }

  /**
   * Visits a node after its inputs.
   *
   * @param standalone whether the node can run by itself, rather than once per outer row or per
   *     iteration of a recursive query
   */
  private void visit(RelNode node, @Nullable RelNode parent, boolean standalone) {
    if (!seen.add(node)) {
      return;
    }
    boolean dependent = node instanceof Correlate || node instanceof RecursiveUnion;
    for (int i = 0; i < node.getInputs().size(); i++) {
      visit(node.getInput(i), node, standalone && !(dependent && i == 1));
    }
    for (RexCall call : PlanWalker.subqueryCalls(node)) {
      Subquery subquery = requireNonNull(Subquery.of(call));
      visit(subquery.plan(), null, standalone && subquery.outerValues(call).isEmpty());
    }
    if (node instanceof FileScan scan) {
      Table table = query.tables().get(scan);
      String name = table == null ? scan.location().path() : table.name();
      steps.add(new SourceStep(name, name, scan));
    } else if (standalone) {
      stepOf(node, parent).ifPresent(steps::add);
    }
  }

  private Optional<SourceStep> stepOf(RelNode node, @Nullable RelNode parent) {
    RelationReference reference = query.references().get(node);
    ClauseSpans clauses = query.clauses().get(node);
    if (reference != null
        && Set.of(RelationReference.Kind.WITH, RelationReference.Kind.VIEW)
            .contains(reference.kind())) {
      return Optional.of(new SourceStep(reference.name(), reference.name(), node));
    } else if (node instanceof SetOp operation) {
      String name = operation.kind + (operation.all ? " ALL" : "");
      return Optional.of(new SourceStep(name, name, node));
    } else if (clauses == null) {
      return Optional.empty();
    } else if (node instanceof Join || node instanceof Correlate) {
      RelationReference right = query.references().get(node.getInput(1));
      return Optional.of(
          new SourceStep("JOIN", right == null ? "JOIN" : "JOIN " + right.name(), node));
    } else if (node instanceof Filter) {
      Clause clause =
          isAfter(node, below -> below instanceof Project project && project.containsOver())
              ? Clause.QUALIFY
              : isAfter(node, Aggregate.class::isInstance) ? Clause.HAVING : Clause.WHERE;
      return clauseStep(clause.name(), node, clause);
    } else if (node instanceof Sort sort) {
      String name = sort.getCollation().getKeys().isEmpty() ? "LIMIT" : "ORDER BY";
      return clauseStep(name, node, Clause.ORDER, Clause.LIMIT);
    }
    boolean selects =
        parent == null || parent instanceof Sort || !clauses.equals(query.clauses().get(parent));
    if (node instanceof Aggregate && !isAfter(node, Aggregate.class::isInstance)) {
      Optional<SourceStep> grouping = clauseStep("GROUP BY", node, Clause.GROUP);
      if (grouping.isPresent()) {
        return grouping;
      }
    }
    boolean dropsSortKeys = node instanceof Project && node.getInput(0) instanceof Sort;
    return selects && !dropsSortKeys ? clauseStep("SELECT", node, Clause.SELECT) : Optional.empty();
  }

  /** Whether a node below this one, in the same SELECT, satisfies the predicate. */
  private boolean isAfter(RelNode node, Predicate<RelNode> predicate) {
    ClauseSpans select = query.clauses().get(node);
    return node.getInputs().stream()
        .filter(input -> Objects.equals(query.clauses().get(input), select))
        .anyMatch(input -> predicate.test(input) || isAfter(input, predicate));
  }

  private Optional<SourceStep> clauseStep(String name, RelNode node, Clause... wanted) {
    ClauseSpans select = requireNonNull(query.clauses().get(node));
    return Stream.of(wanted)
        .flatMap(clause -> select.get(clause).stream())
        .reduce(Span::to)
        .map(span -> new SourceStep(name, span.text(), node));
  }
}
