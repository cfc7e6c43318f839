package dev.duroc.optimize.join;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Cancellation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Greedily reorders each tree of joins, using estimates from file sizes. Among the subplans that a
 * predicate connects, it repeatedly joins the pair with the fewest estimated rows. It uses a cross
 * join only when no predicate connects them.
 */
public final class JoinReorderer {
  /**
   * A subplan of the inputs that have been joined so far.
   *
   * @param fields the number that the {@link JoinGraph} gives each field of the plan
   */
  private record Part(RelNode plan, List<Integer> fields, ImmutableBitSet fieldSet, double rows) {}

  /** A candidate for the next join. A lower rank wins, regardless of the row estimate. */
  private record Candidate(int rank, double rows, Runnable action) {}

  private static final int BY_EQUALITY = 0;
  private static final int BY_OTHER_PREDICATE = 1;
  private static final int CROSS_JOIN = 2;

  private final CardinalityEstimator estimator;
  private final JoinGraph graph;
  private final RexBuilder rex;
  private final List<Part> parts = new ArrayList<>();
  private final List<JoinGraph.Input> nonInnerInputs = new ArrayList<>();

  /** The predicates that have not been applied yet, and the fields that each reads. */
  private final Map<RexNode, ImmutableBitSet> pendingPredicates = new LinkedHashMap<>();

  private final DistinctKeyEstimator distinctKeyEstimator;

  private JoinReorderer(JoinGraph graph, CardinalityEstimator estimator, RexBuilder rex) {
    this.estimator = estimator;
    this.graph = graph;
    this.rex = rex;
    this.distinctKeyEstimator = new DistinctKeyEstimator(graph, estimator);
    graph
        .predicates()
        .forEach(
            predicate -> pendingPredicates.put(predicate, RelOptUtil.InputFinder.bits(predicate)));
  }

  public static RelNode apply(RelNode node, CardinalityEstimator estimator) {
    if (JoinGraph.isFlattenable(node)) {
      JoinGraph graph = new JoinGraph(node);
      if (graph.inputs().stream().filter(input -> input.type() == JoinRelType.INNER).count() > 1) {
        return new JoinReorderer(graph, estimator, node.getCluster().getRexBuilder())
            .order(node.getRowType());
      }
    }
    List<RelNode> inputs = node.getInputs().stream().map(input -> apply(input, estimator)).toList();
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  private RelNode order(RelDataType rowType) {
    for (JoinGraph.Input input : graph.inputs()) {
      if (input.type() == JoinRelType.INNER) {
        Part part =
            part(
                apply(input.plan(), estimator),
                input.fields().asList(),
                estimator.rows(input.plan()));
        parts.add(
            filter(
                filter(part, takePredicates(part.fieldSet())), impliedPredicates(part.fieldSet())));
      } else {
        nonInnerInputs.add(input);
      }
    }
    while (parts.size() > 1 || !nonInnerInputs.isEmpty()) {
      candidates()
          .min(Comparator.comparingInt(Candidate::rank).thenComparingDouble(Candidate::rows))
          .orElseThrow()
          .action()
          .run();
    }
    Part all = parts.get(0);
    return RelNodes.project(
        all.plan(), renumber(graph.result(), all.fields(), RelNodes.fields(all.plan())), rowType);
  }

  private static Part part(RelNode plan, List<Integer> fields, double rows) {
    return new Part(plan, fields, ImmutableBitSet.of(fields), Math.max(1, rows));
  }

  private Stream<Candidate> candidates() {
    Stream.Builder<Candidate> candidates = Stream.builder();
    for (int i = 0; i < parts.size(); i++) {
      for (Part right : Util.skip(parts, i + 1)) {
        candidates.add(innerJoinCandidate(parts.get(i), right));
      }
      for (JoinGraph.Input input : nonInnerInputs) {
        ImmutableBitSet needed =
            RelOptUtil.InputFinder.bits(input.on(), null).except(input.fields());
        if (parts.get(i).fieldSet().contains(needed)) {
          candidates.add(nonInnerJoinCandidate(parts.get(i), input));
        }
      }
    }
    return candidates.build();
  }

  private Candidate innerJoinCandidate(Part left, Part right) {
    Cancellation.check();
    ImmutableBitSet both = left.fieldSet().union(right.fieldSet());
    List<RexNode> between = applicablePredicates(both);
    Map<Boolean, List<RexNode>> byKind =
        between.stream()
            .collect(Collectors.partitioningBy(predicate -> isKey(predicate, left, right)));
    List<RexNode> keys = requireNonNull(byKind.get(true));
    double rows =
        left.rows()
            * right.rows()
            / distinctKeyEstimator.of(keys)
            * selectivity(requireNonNull(byKind.get(false)));
    boolean oneRow = Math.min(left.rows(), right.rows()) == 1;
    int rank =
        !keys.isEmpty() || (oneRow && !between.isEmpty())
            ? BY_EQUALITY
            : between.isEmpty() ? CROSS_JOIN : BY_OTHER_PREDICATE;
    return new Candidate(
        rank,
        rows,
        () -> {
          parts.remove(right);
          parts.set(
              parts.indexOf(left),
              join(left, right, JoinRelType.INNER, takePredicates(both), rows));
        });
  }

  private Candidate nonInnerJoinCandidate(Part left, JoinGraph.Input input) {
    Cancellation.check();
    double rows =
        left.rows()
            * (input.type().projectsRight() || input.type() == JoinRelType.LEFT_MARK
                ? 1
                : CardinalityEstimator.SEMI_JOIN_SELECTIVITY);
    return new Candidate(
        BY_EQUALITY,
        rows,
        () -> {
          nonInnerInputs.remove(input);
          Part joined =
              join(
                  left,
                  part(apply(input.plan(), estimator), input.fields().asList(), 1),
                  input.type(),
                  input.on(),
                  rows);
          parts.set(parts.indexOf(left), filter(joined, takePredicates(joined.fieldSet())));
        });
  }

  private static boolean isKey(RexNode predicate, Part left, Part right) {
    if (!predicate.isA(SqlKind.EQUALS) && !predicate.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
      return false;
    }
    return ((RexCall) predicate)
        .getOperands().stream()
            .map(RelOptUtil.InputFinder::bits)
            .allMatch(side -> left.fieldSet().contains(side) || right.fieldSet().contains(side));
  }

  private Part join(Part left, Part right, JoinRelType type, List<RexNode> on, double rows) {
    List<Integer> fields = RelNodes.concat(left.fields(), right.fields());
    List<RexNode> columns =
        RelNodes.concat(
            RelNodes.fields(left.plan()),
            RexUtil.shift(RelNodes.fields(right.plan()), left.fields().size()));
    RelNode plan = RelNodes.join(left.plan(), right.plan(), type, renumber(on, fields, columns));
    return part(plan, fields.subList(0, RelNodes.width(plan)), rows);
  }

  private Part filter(Part part, List<RexNode> predicates) {
    RelNode plan =
        RelNodes.filter(
            part.plan(), renumber(predicates, part.fields(), RelNodes.fields(part.plan())));
    return part(plan, part.fields(), part.rows() * selectivity(predicates));
  }

  private static double selectivity(List<RexNode> predicates) {
    return predicates.stream()
        .mapToDouble(CardinalityEstimator::selectivity)
        .reduce(1, (a, b) -> a * b);
  }

  private List<RexNode> applicablePredicates(ImmutableBitSet fields) {
    return List.copyOf(Maps.filterValues(pendingPredicates, fields::contains).keySet());
  }

  private List<RexNode> takePredicates(ImmutableBitSet fields) {
    List<RexNode> taken = applicablePredicates(fields);
    taken.forEach(pendingPredicates::remove);
    return taken;
  }

  /**
   * Derives, from each OR over several inputs, the predicate on these fields alone that holds
   * whichever branch is true.
   */
  private List<RexNode> impliedPredicates(ImmutableBitSet fields) {
    List<RexNode> implied = new ArrayList<>();
    for (RexNode predicate : pendingPredicates.keySet()) {
      List<List<RexNode>> branches =
          Lists.transform(
              RelOptUtil.disjunctions(predicate),
              branch ->
                  RelOptUtil.conjunctions(branch).stream()
                      .filter(
                          part ->
                              cannotFail(part)
                                  && fields.contains(RelOptUtil.InputFinder.bits(part)))
                      .toList());
      if (branches.size() > 1 && branches.stream().noneMatch(List::isEmpty)) {
        implied.add(
            RexUtil.composeDisjunction(
                rex, Lists.transform(branches, branch -> RexUtil.composeConjunction(rex, branch))));
      }
    }
    return implied;
  }

  private static boolean cannotFail(RexNode predicate) {
    return !(predicate instanceof RexCall call)
        || RelOptUtil.InputFinder.bits(predicate).isEmpty()
        || ((call.isA(SqlKind.COMPARISON) || call.isA(SqlKind.AND) || call.isA(SqlKind.OR))
            && call.getOperands().stream().allMatch(JoinReorderer::cannotFail));
  }

  private List<RexNode> renumber(
      List<RexNode> expressions, List<Integer> fields, List<RexNode> columns) {
    int count = Collections.max(fields) + 1;
    List<RexNode> byNumber = new ArrayList<>(Collections.nCopies(count, columns.get(0)));
    for (int i = 0; i < fields.size(); i++) {
      byNumber.set(fields.get(i), columns.get(i));
    }
    return RelNodes.substitute(expressions, byNumber, rex);
  }
}
